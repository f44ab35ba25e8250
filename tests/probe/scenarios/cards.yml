# Written from NVIDIA's headers and published figures, not recorded. Each starts from the recorded H100.
a100-pcie-card:
  like: h100-card
  nvml:
    nvmlDeviceGetName: NVIDIA A100-PCIE-40GB
    nvmlDeviceGetCudaComputeCapability: [8, 0]
    nvmlDeviceGetMemoryInfo: 42949672960
    nvmlDeviceGetVirtualizationMode: 0
    nvmlDeviceGetFieldValues(91): 12
    nvmlDeviceGetNvLinkState(0-11): 0
    nvmlDeviceGetNvLinkState: INVALID_ARGUMENT
  cuda:
    cuDeviceGetName: NVIDIA A100-PCIE-40GB
    cuDeviceTotalMem: 42298834944
    COMPUTE_CAPABILITY_MAJOR: 8
    MULTIPROCESSOR_COUNT: 108

l40s-card:
  like: h100-card
  nvml:
    nvmlDeviceGetName: NVIDIA L40S
    nvmlDeviceGetCudaComputeCapability: [8, 9]
    nvmlDeviceGetMemoryInfo: 48305799168
    nvmlDeviceGetMigMode: NOT_SUPPORTED
  cuda:
    cuDeviceGetName: NVIDIA L40S
    cuDeviceTotalMem: 47665709056
    COMPUTE_CAPABILITY_MAJOR: 8
    COMPUTE_CAPABILITY_MINOR: 9
    MULTIPROCESSOR_COUNT: 142

h100-switched-card:
  like: h100-card
  nvml:
    nvmlDeviceGetFieldValues(91): 18
    nvmlDeviceGetFieldValues(147): 18
    nvmlDeviceGetNvLinkState(0-17): 1
    nvmlDeviceGetNvLinkState: INVALID_ARGUMENT
    nvmlDeviceGetNvLinkRemoteDeviceType: 2
    nvmlDeviceGetGpuFabricInfoV: [3, 0, 0]
  cuda: {MULTICAST_SUPPORTED: 1, cuDeviceCanAccessPeer: 1}

gb200-card:
  like: h100-switched-card
  nvml:
    nvmlDeviceGetName: NVIDIA GB200
    nvmlDeviceGetCudaComputeCapability: [10, 0]
    nvmlDeviceGetC2cModeInfoV: 1
    nvmlDeviceGetFieldValues(170): 5
    nvmlDeviceGetGpuFabricInfoV: [3, 0, 1]
    nvmlDeviceReadPRMCounters_v1(1): 0  # the counter's own status
  cuda:
    cuDeviceGetName: NVIDIA GB200
    cuDeviceTotalMem: 197568495616
    COMPUTE_CAPABILITY_MAJOR: 10
    MULTIPROCESSOR_COUNT: 152
    PAGEABLE_MEMORY_ACCESS: 1

orin-card:
  uuid_prefix: ""
  nvml: {nvmlDeviceGetName: Orin (nvgpu)}
  cuda:
    cuDeviceGetName: Orin
    cuDeviceTotalMem: 65893146624
    COMPUTE_CAPABILITY_MAJOR: 8
    COMPUTE_CAPABILITY_MINOR: 7
    MULTIPROCESSOR_COUNT: 16
    INTEGRATED: 1
    MANAGED_MEMORY: 1
    CONCURRENT_MANAGED_ACCESS: 0
