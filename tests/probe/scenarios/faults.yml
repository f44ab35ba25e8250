# Broken runners. Each must be degraded, and lose only the facts that the fault touches.
one-query-crashes:
  like: h100-root
  gpus: [{like: h100-card, nvml: {nvmlDeviceGetMigMode: SEGFAULT}}]
  expect:
    problem: "GPU 0 crashed the driver's library (NVML MigMode: CRASHED)"
    capabilities: {gpu_count: 1, mig: null, mig_enabled: null, clock_lock: true, nvlink: false, confidential_compute: false}

one-query-hangs:
  like: h100-root
  gpus: [{like: h100-card, nvml: {nvmlDeviceGetMigMode: HANG}}, h100-card]
  timeout: 8
  expect:
    problem: "GPU 0 timed out (NVML MigMode: TIMED_OUT)"
    capabilities: {gpu_count: 2, mig: null, clock_lock: true, power_limit: true}

a-hidden-gpu-keeps-crashing:
  like: h100-root
  gpus: [{like: l40s-card, nvml: {nvmlDeviceGetName: SEGFAULT, nvmlDeviceGetMemoryInfo: SEGFAULT}}, h100-card]
  visible: [1]
  expect:
    problem: NVML's GPU 0 crashed
    capabilities: {gpu_count: 1, mig: true, clock_lock: true}

cuda-crashes-as-it-starts:
  like: h100-root
  gpus: [h100-card, h200-card]
  cuda: {cuInit: SEGFAULT}
  expect:
    problem: CUDA crashed
    capabilities: {gpu_count: null, compute_capability: "9.0", mig: true, gpu_memory_gb: null, ipc: null}
    gpus: [[0, unconfirmed], [1, unconfirmed]]

gpu-lost-after-cuda-listed-it:
  like: h100-root
  gpus: [h100-card, {like: h100-card, nvml: {nvmlDeviceGetEccMode: GPU_IS_LOST}}]
  expect:
    problem: GPU 1 is lost
    capabilities: {gpu_count: 1, ecc: true, p2p: false}

upgraded-without-a-reboot:
  like: h100-root
  nvml: {nvmlInitWithFlags: LIB_RM_VERSION_MISMATCH}
  cuda: {cuInit: SYSTEM_DRIVER_MISMATCH}
  expect:
    problem: differ in version
    cure: reboot
    capabilities: {gpu_count: 0, mig: null}

stub-libraries:
  like: h100-root
  nvml: {nvmlInitWithFlags: DRIVER_NOT_LOADED}
  cuda: {cuDriverGetVersion: STUB_LIBRARY}
  expect:
    problem: found no kernel driver
    cure: take the toolkit's stubs folder off
    capabilities: {gpu_count: 0, cuda_driver: null}

fabric-manager-is-down:
  like: h100-root
  gpus: [h100-switched-card]
  cuda: {cuInit: SYSTEM_NOT_READY}
  expect:
    problem: CUDA is not ready
    cure: nvidia-fabricmanager
    capabilities: {gpu_count: 0, driver_version: 580.178.04}

container-without-nvml:
  like: h100-root
  libraries: [cuda]
  expect:
    problem: NVML has no library here
    capabilities: {gpu_count: 1, gpu_memory_gb: 80, ecc: true, nvlink: null, mig: null, prm_counters: false}

container-without-libcuda:
  like: h100-root
  libraries: [nvml]
  expect:
    problem: libcuda is missing
    cure: NVIDIA_DRIVER_CAPABILITIES
    capabilities: {gpu_count: 0}

gpu-without-a-driver:
  libraries: []
  files: {"/sys/bus/pci/devices/0000:3b:00.0/vendor": "0x10de", "/sys/bus/pci/devices/0000:3b:00.0/class": "0x030200"}
  expect:
    problem: an NVIDIA GPU is on the PCI bus, but this job has no working driver
    capabilities: {gpu_count: 0, compute_capability: null}

stale-choice-of-gpu:
  like: h100-root
  visible: []
  env: {CUDA_VISIBLE_DEVICES: "3"}
  expect:
    problem: CUDA_VISIBLE_DEVICES names none
    capabilities: {gpu_count: 0}

mig-without-an-instance:
  like: h100-root
  gpus: [{like: h100-card, nvml: {nvmlDeviceGetMigMode: [1, 1], nvmlDeviceGetMaxMigDeviceCount: 7}, instances: {}}]
  expect:
    problem: MIG is on and this job has no instance
    capabilities: {gpu_count: 0}

compute-prohibited:
  like: h100-root
  gpus: [{like: h100-card, cuda: {COMPUTE_MODE: 2}}]
  expect:
    problem: its compute mode is PROHIBITED
    capabilities: {gpu_count: 0}
