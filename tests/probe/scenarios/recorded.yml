# Recorded on an H100 80GB HBM3 and an H200, each passed through to a virtual machine, and trimmed to what is asked.
# What is left out answered NOT_SUPPORTED, as it does in the fake.
h100-card:
  nvml:
    nvmlDeviceGetName: NVIDIA H100 80GB HBM3
    nvmlDeviceGetCudaComputeCapability: [9, 0]
    nvmlDeviceGetMemoryInfo: 85520809984
    nvmlDeviceGetMigMode: [0, 0]
    nvmlDeviceGetMaxMigDeviceCount: 0
    nvmlDeviceGetVirtualizationMode: 1
    nvmlDeviceGetEccMode: [1, 1]
    nvmlDeviceGetNumFans: 0
    nvmlDeviceGetEncoderCapacity: 100
    nvmlDeviceGetDecoderUtilization: [0, 100000]
    nvmlDeviceGetC2cModeInfoV: 0
    nvmlDeviceGetPowerManagementLimit: 700000
    nvmlDeviceGetPowerManagementLimitConstraints: [200000, 700000]
    nvmlDeviceGetSupportedMemoryClocks: [2619, 1593]
    nvmlDeviceGetSupportedGraphicsClocks: {from: 1980, down_to: 345, step: 15}
    nvmlDeviceGetFieldValues(147): 0
    nvmlDeviceGetGpuFabricInfoV: [0, 0, 0]  # state, status, cluster
  cuda:
    cuDeviceGetName: NVIDIA H100 80GB HBM3
    cuDeviceTotalMem: 85017493504
    COMPUTE_CAPABILITY_MAJOR: 9
    COMPUTE_CAPABILITY_MINOR: 0
    MULTIPROCESSOR_COUNT: 132
    INTEGRATED: 0
    COMPUTE_MODE: 0
    ECC_ENABLED: 1
    TCC_DRIVER: 0
    MANAGED_MEMORY: 1
    PAGEABLE_MEMORY_ACCESS: 0
    CONCURRENT_MANAGED_ACCESS: 1
    COOPERATIVE_LAUNCH: 1
    VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED: 1
    MEMORY_POOLS_SUPPORTED: 1
    GPU_DIRECT_RDMA_SUPPORTED: 1
    IPC_EVENT_SUPPORTED: 1
    HANDLE_TYPE_FABRIC_SUPPORTED: 1
    MULTICAST_SUPPORTED: 0

h200-card:
  like: h100-card
  nvml:
    nvmlDeviceGetName: NVIDIA H200
    nvmlDeviceGetMemoryInfo: 150754820096
    nvmlDeviceGetSupportedMemoryClocks: [3201, 2201]
  cuda: {cuDeviceGetName: NVIDIA H200, cuDeviceTotalMem: 150109880320}

h100-root:
  gpus: [h100-card]
  nvml:
    nvmlSystemGetDriverVersion: 580.178.04
    nvmlSystemGetCudaDriverVersion_v2: 13000
    nvmlSystemGetConfComputeState: [0, 0, 0]
  cuda: {cuDriverGetVersion: 13000}
  files:
    /proc/self/status: "Uid:\t0\t0\t0\t0\nCapEff:\t000001fffeffffff\n"
  expect:
    capabilities: &h100
      {gpu_count: 1, gpu_model: H100, compute_capability: "9.0", gpu_memory_gb: 80, sm_count: 132,
       cuda_driver: "13.0", driver_version: 580.178.04,
       mig: true, ecc: true, clock_lock: true, power_limit: true, root: true, managed_memory: true,
       concurrent_managed_access: true, memory_pools: true, virtual_memory: true, ipc: true, cooperative_launch: true,
       nvlink: false, nvswitch: false, multinode_nvlink: false, multicast: false, p2p: false, c2c: false,
       mig_enabled: false, vgpu: false, vgpu_guest: false, prm_counters: false, nvenc: false, fan: false,
       pageable_memory_access: false, confidential_compute: false}

h100-user:
  like: h100-root
  files:
    /proc/self/status: "Uid:\t65534\t65534\t65534\t65534\nCapEff:\t0000000000000000\n"
  expect:
    capabilities: {<<: *h100, root: false}

h200-root:
  like: h100-root
  gpus: [h200-card]
  expect:
    capabilities: {<<: *h100, gpu_model: H200, gpu_memory_gb: 141}
