# The runners that you could get. docs/catalog.md explains every key.
#
# For your own prices, offers or usage, write an overlay (--overlay) and leave this file alone.
# Gathered on 2026-12-25 from the sources at the end; none of it was measured on a GPU.
# A name that is left out is unknown. Facts under `recalled` come from memory, and those under `secondhand` from other
# people's reports: they count, but a plan that rests on one says to try the machine first.
#
# Sections: pricing, providers, offers, gpus, rules, instance_types, drivers, versions, sources.
format: gpu-catalog/1
currency: USD

# Assumptions, not facts.
pricing:
  usage: nightly        # 30 runs a month; or weekly, per-pr, always-on, or give runs_per_month
  run_minutes: 60
  startup_minutes: 0    # so the hour includes start-up
  lifetime_months: 36
  host_price: 1500      # the computer that a bare card goes in; the rule for `hosts: [card]` describes it
  host_power_w: 80      # drawn all month
  kwh_price: 0.15
  upkeep_percent: 5     # of the purchase price, each year
  old_after_days: 183

# Time is rounded up to these units, or else to the second.
# GitHub's, Modal's, RunPod's and Lambda's were looked up; the rest are recalled.
providers:
  aws: {billing_seconds: 1, minimum_seconds: 60}
  azure: {billing_seconds: 60}
  gcp: {billing_seconds: 1, minimum_seconds: 60}
  github: {billing_seconds: 60}
  lambda: {billing_seconds: 60}
  modal: {billing_seconds: 1}
  runpod: {billing_seconds: 1}

# What each machine really gives. Prices are for the whole machine, on demand, without disk, traffic or tax.
offers:
  # AWS
  - name: aws/g4dn.xlarge
    gpu: t4
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: x86_64, cpu_count: 4, host_memory_gb: 16}
    hourly_price: 0.526
    as_of: 2026-07-20
    region: us-east-1
    sources: {karpenter-aws: machine price as_of}

  - name: aws/g4dn.xlarge-windows
    gpu: t4
    host: vm
    capabilities: {gpu_count: 1, os: windows, cpu_arch: x86_64, cpu_count: 4, host_memory_gb: 16}
    hourly_price: 0.71
    price_status: estimate
    as_of: 2026-07-20
    region: us-east-1
    note: The Linux price plus 0.046 for each vCPU, which is what GCP and Azure add for Windows.
    recalled: [price]
    sources: {karpenter-aws: machine as_of}

  - name: aws/g4dn.12xlarge
    gpu: t4
    host: vm
    capabilities: {gpu_count: 4, os: linux, cpu_arch: x86_64, cpu_count: 48, host_memory_gb: 192, nvlink: false,
      nvswitch: false}
    hourly_price: 3.912
    as_of: 2026-07-20
    region: us-east-1
    sources: {karpenter-aws: machine price as_of}

  - name: aws/g4dn.metal
    gpu: t4
    host: metal
    capabilities: {gpu_count: 8, os: linux, cpu_arch: x86_64, cpu_count: 96, host_memory_gb: 384, nvlink: false,
      nvswitch: false}
    hourly_price: 7.824
    as_of: 2026-07-20
    region: us-east-1
    note: Bare metal. Hosting vGPU also takes a licence.
    unconfirmed: {vgpu: nobody has confirmed that AWS lets this machine host vGPU}
    sources: {karpenter-aws: machine price as_of}

  - name: aws/g5g.xlarge
    gpu: t4g
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: aarch64, cpu_count: 4, host_memory_gb: 8}
    hourly_price: 0.42
    as_of: 2026-07-20
    region: us-east-1
    note: An Arm host, so every package needs an aarch64 build.
    sources: {karpenter-aws: machine price as_of}

  - name: aws/g5g.metal
    gpu: t4g
    host: metal
    capabilities: {gpu_count: 2, os: linux, cpu_arch: aarch64, cpu_count: 64, host_memory_gb: 128, nvlink: false,
      nvswitch: false}
    hourly_price: 2.744
    as_of: 2026-07-20
    region: us-east-1
    note: An Arm host, so every package needs an aarch64 build.
    sources: {karpenter-aws: machine price as_of}

  - name: aws/g5.xlarge
    gpu: a10g
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: x86_64, cpu_count: 4, host_memory_gb: 16}
    hourly_price: 1.006
    as_of: 2026-07-20
    region: us-east-1
    sources: {karpenter-aws: machine price as_of}

  - name: aws/g5.12xlarge
    gpu: a10g
    host: vm
    capabilities: {gpu_count: 4, os: linux, cpu_arch: x86_64, cpu_count: 48, host_memory_gb: 192, nvlink: false,
      nvswitch: false, p2p: false}
    hourly_price: 5.672
    as_of: 2026-07-20
    region: us-east-1
    note: P2P was seen to fail on the larger g5.48xlarge.
    sources: {karpenter-aws: machine price as_of, g5-p2p: p2p}

  - name: aws/g6f.xlarge
    gpu: l4
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: x86_64, cpu_count: 4, host_memory_gb: 16, vgpu_guest: true,
      gpu_memory_gb: 3}
    hourly_price: 0.2375
    as_of: 2026-07-20
    region: us-east-1
    note: An eighth of an L4 (2861 MiB).
    recalled: [vgpu_guest]
    sources: {karpenter-aws: machine price as_of}

  - name: aws/g6.xlarge
    gpu: l4
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: x86_64, cpu_count: 4, host_memory_gb: 16}
    hourly_price: 0.8048
    as_of: 2026-07-20
    region: us-east-1
    sources: {karpenter-aws: machine price as_of}

  - name: aws/g6.xlarge-windows
    gpu: l4
    host: vm
    capabilities: {gpu_count: 1, os: windows, cpu_arch: x86_64, cpu_count: 4, host_memory_gb: 16}
    hourly_price: 0.9888
    price_status: estimate
    as_of: 2026-07-20
    region: us-east-1
    note: The Linux price plus 0.046 for each vCPU, which is what GCP and Azure add for Windows.
    recalled: [price]
    sources: {karpenter-aws: machine as_of}

  - name: aws/g6.12xlarge
    gpu: l4
    host: vm
    capabilities: {gpu_count: 4, os: linux, cpu_arch: x86_64, cpu_count: 48, host_memory_gb: 192, nvlink: false,
      nvswitch: false, p2p: false}
    hourly_price: 4.6016
    as_of: 2026-07-20
    region: us-east-1
    sources: {karpenter-aws: machine price as_of, g6-p2p: p2p}

  - name: aws/g6e.xlarge
    gpu: l40s
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: x86_64, cpu_count: 4, host_memory_gb: 32}
    hourly_price: 1.861
    as_of: 2026-07-20
    region: us-east-1
    sources: {karpenter-aws: machine price as_of}

  - name: aws/g6e.12xlarge
    gpu: l40s
    host: vm
    capabilities: {gpu_count: 4, os: linux, cpu_arch: x86_64, cpu_count: 48, host_memory_gb: 384, nvlink: false,
      nvswitch: false}
    hourly_price: 10.49264
    as_of: 2026-07-20
    region: us-east-1
    sources: {karpenter-aws: machine price as_of}

  - name: aws/g7.2xlarge
    gpu: rtx-pro-4500-server
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: x86_64, cpu_count: 8, host_memory_gb: 32}
    hourly_price: 2.52
    as_of: 2026-07-20
    region: us-east-1
    sources: {karpenter-aws: machine price as_of}

  - name: aws/g7e.2xlarge
    gpu: rtx-pro-6000-server
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: x86_64, cpu_count: 8, host_memory_gb: 64}
    hourly_price: 3.36312
    as_of: 2026-07-20
    region: us-east-1
    sources: {karpenter-aws: machine price as_of}

  - name: aws/g7e.12xlarge
    gpu: rtx-pro-6000-server
    host: vm
    capabilities: {gpu_count: 2, os: linux, cpu_arch: x86_64, cpu_count: 48, host_memory_gb: 512, nvlink: false,
      nvswitch: false, p2p: true}
    hourly_price: 8.28608
    as_of: 2026-07-20
    region: us-east-1
    recalled: [p2p]
    sources: {karpenter-aws: machine price as_of}

  - name: aws/p4d.24xlarge
    gpu: a100-sxm-40
    host: vm
    capabilities: {gpu_count: 8, os: linux, cpu_arch: x86_64, cpu_count: 96, host_memory_gb: 1152, nvlink: true,
      nvswitch: true, p2p: true, infiniband: false}
    hourly_price: 21.95764
    as_of: 2026-07-20
    region: us-east-1
    recalled: [infiniband]
    sources: {karpenter-aws: machine price as_of, parallelcluster: nvlink nvswitch p2p}

  - name: aws/p5.4xlarge
    gpu: h100-sxm
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: x86_64, cpu_count: 16, host_memory_gb: 256}
    hourly_price: 6.88
    as_of: 2026-07-20
    region: us-east-1
    sources: {karpenter-aws: machine price as_of}

  - name: aws/p5.48xlarge
    gpu: h100-sxm
    host: vm
    capabilities: {gpu_count: 8, os: linux, cpu_arch: x86_64, cpu_count: 192, host_memory_gb: 2048, nvlink: true,
      nvswitch: true, p2p: true, infiniband: false}
    hourly_price: 55.04
    as_of: 2026-07-20
    region: us-east-1
    note: Its network is EFA.
    recalled: [infiniband]
    sources: {karpenter-aws: machine price as_of, parallelcluster: nvlink nvswitch p2p}

  - name: aws/p5en.48xlarge
    gpu: h200-sxm
    host: vm
    capabilities: {gpu_count: 8, os: linux, cpu_arch: x86_64, cpu_count: 192, host_memory_gb: 2048, nvlink: true,
      nvswitch: true, p2p: true, infiniband: false}
    hourly_price: 63.296
    as_of: 2026-07-20
    region: us-east-1
    recalled: [infiniband]
    sources: {karpenter-aws: machine price as_of, nvswitch-guide: nvlink nvswitch p2p}

  - name: aws/p6-b200.48xlarge
    gpu: b200
    host: vm
    capabilities: {gpu_count: 8, os: linux, cpu_arch: x86_64, cpu_count: 192, host_memory_gb: 2048, nvlink: true,
      nvswitch: true, p2p: true, infiniband: false}
    hourly_price: 113.9328
    as_of: 2026-07-20
    region: us-east-1
    recalled: [infiniband]
    sources: {karpenter-aws: machine price as_of, nvswitch-guide: nvlink nvswitch p2p}

  - name: aws/p6-b300.48xlarge
    gpu: b300
    host: vm
    capabilities: {gpu_count: 8, os: linux, cpu_arch: x86_64, cpu_count: 192, host_memory_gb: 4096, nvlink: true,
      nvswitch: true, p2p: true, infiniband: false}
    hourly_price: 142.416
    as_of: 2026-07-20
    region: us-east-1
    recalled: [infiniband]
    sources: {karpenter-aws: machine price as_of, nvswitch-guide: nvlink nvswitch p2p}

  - name: aws/dl1.24xlarge
    gpu: gaudi1
    host: vm
    capabilities: {accelerator_count: 8, os: linux, cpu_arch: x86_64, cpu_count: 96, host_memory_gb: 768}
    hourly_price: 13.10904
    as_of: 2026-07-20
    region: us-east-1
    note: The first Gaudi. Check that your software still supports it.
    sources: {karpenter-aws: machine price as_of}

  # Azure
  - name: azure/Standard_NC4as_T4_v3
    gpu: t4
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: x86_64, cpu_count: 4, host_memory_gb: 28}
    hourly_price: 0.526
    as_of: 2026-06-18
    region: eastus2
    recalled: [cpu_arch]
    sources: {karpenter-azure: price as_of, aspire: gpu_count cpu_count host_memory_gb host gpu}

  - name: azure/Standard_NV6ads_A10_v5
    gpu: a10
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: x86_64, cpu_count: 6, host_memory_gb: 55, vgpu_guest: true,
      gpu_memory_gb: 4}
    hourly_price: 0.454
    as_of: 2026-06-18
    region: eastus2
    note: A sixth of an A10.
    recalled: [cpu_arch]
    sources: {karpenter-azure: price as_of, azure-nv-a10: gpu vgpu_guest,
      aspire: gpu_count cpu_count host_memory_gb host}

  - name: azure/Standard_NC24ads_A100_v4
    gpu: a100-pcie-80
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: x86_64, cpu_count: 24, host_memory_gb: 220}
    hourly_price: 3.673
    as_of: 2026-06-18
    spot: {hourly_price: 0.67877, as_of: 2026-10-01}
    region: eastus2
    note: Azure no longer grows this series.
    recalled: [cpu_arch]
    sources: {karpenter-azure: price as_of, aspire: gpu_count cpu_count host_memory_gb host, azure-docs: gpu,
      rental-ledger: spot}

  - name: azure/Standard_NC48ads_A100_v4
    gpu: a100-pcie-80
    host: vm
    capabilities: {gpu_count: 2, os: linux, cpu_arch: x86_64, cpu_count: 48, host_memory_gb: 440, nvlink: true,
      nvswitch: false, p2p: true}
    hourly_price: 7.346
    as_of: 2026-06-18
    region: eastus2
    note: Azure no longer grows this series.
    unconfirmed: {nvlink: inferred from the bandwidth that Azure's health check expects}
    recalled: [cpu_arch]
    sources: {karpenter-azure: price as_of, azure-health: nvlink p2p, aspire: gpu_count cpu_count host_memory_gb host,
      azure-docs: gpu, nvswitch-guide: nvswitch}

  - name: azure/Standard_NC40ads_H100_v5
    gpu: h100-nvl
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: x86_64, cpu_count: 40, host_memory_gb: 320}
    hourly_price: 6.98
    as_of: 2026-06-18
    spot: {hourly_price: 1.289904, as_of: 2026-10-01}
    region: eastus2
    recalled: [gpu, cpu_arch]
    sources: {karpenter-azure: price as_of, aspire: gpu_count cpu_count host_memory_gb host, rental-ledger: spot}

  - name: azure/Standard_NC80adis_H100_v5
    gpu: h100-nvl
    host: vm
    capabilities: {gpu_count: 2, os: linux, cpu_arch: x86_64, cpu_count: 80, host_memory_gb: 640, nvlink: true,
      nvswitch: false, p2p: true}
    hourly_price: 13.96
    as_of: 2026-06-18
    region: eastus2
    unconfirmed: {nvlink: inferred from the bandwidth that Azure's health check expects}
    recalled: [gpu, cpu_arch]
    sources: {karpenter-azure: price as_of, azure-health: nvlink p2p, aspire: gpu_count cpu_count host_memory_gb host,
      nvswitch-guide: nvswitch}

  - name: azure/Standard_NCC40ads_H100_v5
    gpu: h100-nvl
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: x86_64, cpu_count: 40, host_memory_gb: 320,
      confidential_compute: true}
    hourly_price: 8.82
    as_of: 2026-06-18
    region: eastus2
    note: A confidential VM.
    recalled: [gpu, cpu_arch, confidential_compute]
    sources: {karpenter-azure: price as_of, aspire: gpu_count cpu_count host_memory_gb host}

  - name: azure/Standard_ND96isr_H100_v5
    gpu: h100-sxm
    host: vm
    capabilities: {gpu_count: 8, os: linux, cpu_arch: x86_64, cpu_count: 96, host_memory_gb: 1900, nvlink: true,
      nvswitch: true, p2p: true, infiniband: true}
    hourly_price: 98.32
    as_of: 2026-06-18
    region: eastus2
    sources: {karpenter-azure: price as_of, azure-nd-h100: gpu nvlink nvswitch p2p infiniband cpu_arch,
      aspire: gpu_count cpu_count host_memory_gb host}

  - name: azure/Standard_ND128isr_NDR_GB200_v6
    gpu: gb200
    host: vm
    capabilities: {gpu_count: 4, os: linux, cpu_arch: aarch64, cpu_count: 128, host_memory_gb: 864, nvlink: true,
      nvswitch: true, p2p: true, infiniband: true}
    hourly_price: 108.16
    as_of: 2026-06-18
    region: eastus2
    note: It may not be possible to rent just one on demand.
    sources: {karpenter-azure: price as_of, azure-gb200: gpu gpu_count cpu_arch nvlink nvswitch p2p infiniband,
      aspire: cpu_count host_memory_gb host}

  - name: azure/Standard_ND96isr_MI300X_v5
    gpu: mi300x
    host: vm
    capabilities: {accelerator_count: 8, os: linux, cpu_arch: x86_64, cpu_count: 96, host_memory_gb: 1850,
      infiniband: true}
    hourly_price: 48
    as_of: 2026-06-18
    region: eastus2
    recalled: [cpu_arch, infiniband]
    sources: {karpenter-azure: price as_of, aspire: accelerator_count cpu_count host_memory_gb host gpu}

  - name: azure/Standard_NV24ads_V710_v5
    gpu: v710
    host: vm
    capabilities: {accelerator_count: 1, accelerator_memory_gb: 24, os: linux, cpu_arch: x86_64, cpu_count: 24,
      host_memory_gb: 128}
    hourly_price: 2
    as_of: 2026-06-18
    region: eastus
    recalled: [cpu_arch]
    sources: {karpenter-azure: price as_of, azure-docs: machine}

  # Google Cloud
  - name: gcp/g2-standard-4
    gpu: l4
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: x86_64, cpu_count: 4, host_memory_gb: 16}
    hourly_price: 0.74
    price_status: derived
    as_of: 2026-08-20
    region: europe-west4
    note: From 542 for a month of 730 hours.
    recalled: [cpu_arch]
    sources: {gcp-calculator: gpu gpu_count cpu_count host_memory_gb host price as_of}

  - name: gcp/g2-standard-24
    gpu: l4
    host: vm
    capabilities: {gpu_count: 2, os: linux, cpu_arch: x86_64, cpu_count: 24, host_memory_gb: 96, nvlink: false,
      nvswitch: false}
    hourly_price: 2.10
    price_status: derived
    as_of: 2026-08-20
    region: europe-west4
    note: From 1535 for a month of 730 hours.
    recalled: [cpu_arch]
    sources: {gcp-calculator: gpu gpu_count cpu_count host_memory_gb host price as_of}

  - name: gcp/a2-highgpu-2g
    gpu: a100-sxm-40
    host: vm
    capabilities: {gpu_count: 2, os: linux, cpu_arch: x86_64, cpu_count: 24, host_memory_gb: 170, nvlink: true,
      p2p: true}
    hourly_price: 7.50
    price_status: derived
    as_of: 2026-08-20
    region: europe-west4
    note: From 5472 for a month of 730 hours.
    unconfirmed: {nvlink: Google lists NVLink for the A2 series but not for this size by name}
    recalled: [cpu_arch]
    sources: {gcp-calculator: gpu gpu_count cpu_count host_memory_gb host price as_of, gcp-gpus: nvlink p2p}

  - name: gcp/g4-standard-96
    gpu: rtx-pro-6000-server
    host: vm
    capabilities: {gpu_count: 2, os: linux, cpu_arch: x86_64, cpu_count: 96, host_memory_gb: 360, nvlink: false,
      nvswitch: false, p2p: true}
    hourly_price: 9.90
    price_status: derived
    as_of: 2026-08-20
    region: europe-west4
    note: From 7226 for a month of 730 hours.
    recalled: [cpu_arch, p2p]
    sources: {gcp-calculator: gpu gpu_count cpu_count host_memory_gb host price as_of}

  - name: gcp/g2-standard-48
    gpu: l4
    host: vm
    capabilities: {gpu_count: 4, os: linux, cpu_arch: x86_64, cpu_count: 48, host_memory_gb: 192, nvlink: false,
      nvswitch: false}
    hourly_price: 4.0017
    as_of: 2026-11-13
    spot: {hourly_price: 2.3946, as_of: 2026-11-13}
    recalled: [cpu_arch]
    sources: {list-prices: machine price spot as_of}

  - name: gcp/a3-highgpu-8g
    gpu: h100-sxm
    host: vm
    capabilities: {gpu_count: 8, os: linux, cpu_arch: x86_64, cpu_count: 208, host_memory_gb: 1871, nvlink: true,
      nvswitch: true, p2p: true}
    hourly_price: 88.49
    as_of: 2026-11-13
    spot: {hourly_price: 52.7005, as_of: 2026-11-13}
    recalled: [cpu_arch]
    sources: {list-prices: machine price spot as_of, gcp-gpus: nvlink p2p, nvswitch-guide: nvswitch}

  # A TPU slice costs the price of a chip times its chips.
  - name: gcp/v5litepod-1
    gpu: tpu-v5e
    host: vm
    capabilities: {accelerator_count: 1, os: linux, cpu_arch: x86_64}
    hourly_price: 1.2
    as_of: 2026-11-13
    region: us-central1
    recalled: [cpu_arch]
    sources: {list-prices: price as_of}

  - name: gcp/v5litepod-4
    gpu: tpu-v5e
    host: vm
    capabilities: {accelerator_count: 4, os: linux, cpu_arch: x86_64}
    hourly_price: 4.8
    price_status: derived
    as_of: 2026-11-13
    region: us-central1
    recalled: [cpu_arch]
    sources: {list-prices: price as_of}

  - name: gcp/v5litepod-8
    gpu: tpu-v5e
    host: vm
    capabilities: {accelerator_count: 8, os: linux, cpu_arch: x86_64}
    hourly_price: 9.6
    price_status: derived
    as_of: 2026-11-13
    region: us-central1
    recalled: [cpu_arch]
    sources: {list-prices: price as_of}

  - name: gcp/v5p-8
    gpu: tpu-v5p
    host: vm
    capabilities: {accelerator_count: 4, os: linux, cpu_arch: x86_64}
    hourly_price: 16.8
    price_status: derived
    as_of: 2026-11-13
    region: us-east5
    recalled: [cpu_arch]
    sources: {list-prices: price as_of}

  - name: gcp/v6e-1
    gpu: tpu-v6e
    host: vm
    capabilities: {accelerator_count: 1, os: linux, cpu_arch: x86_64}
    hourly_price: 2.7
    as_of: 2026-11-13
    region: us-east1
    recalled: [cpu_arch]
    sources: {list-prices: price as_of}

  - name: gcp/v6e-4
    gpu: tpu-v6e
    host: vm
    capabilities: {accelerator_count: 4, os: linux, cpu_arch: x86_64}
    hourly_price: 10.8
    price_status: derived
    as_of: 2026-11-13
    region: us-east1
    recalled: [cpu_arch]
    sources: {list-prices: price as_of}

  # Lambda
  - name: lambda/gpu_1x_a10
    gpu: a10
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: x86_64, cpu_count: 30, host_memory_gb: 200}
    hourly_price: 1.29
    as_of: 2026-08-20
    recalled: [host]
    sources: {lambda-api: gpu gpu_count cpu_count host_memory_gb cpu_arch price as_of}

  - name: lambda/gpu_1x_a6000
    gpu: rtx-a6000
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: x86_64, cpu_count: 14, host_memory_gb: 100}
    hourly_price: 1.09
    as_of: 2026-08-20
    recalled: [host]
    sources: {lambda-api: gpu gpu_count cpu_count host_memory_gb cpu_arch price as_of}

  - name: lambda/gpu_2x_a6000
    gpu: rtx-a6000
    host: vm
    capabilities: {gpu_count: 2, os: linux, cpu_arch: x86_64, cpu_count: 28, host_memory_gb: 200}
    hourly_price: 2.18
    as_of: 2026-08-20
    recalled: [host]
    sources: {lambda-api: gpu gpu_count cpu_count host_memory_gb cpu_arch price as_of}

  - name: lambda/gpu_1x_a100_sxm4
    gpu: a100-sxm-40
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: x86_64, cpu_count: 30, host_memory_gb: 200}
    hourly_price: 1.99
    as_of: 2026-08-20
    recalled: [host]
    sources: {lambda-api: gpu gpu_count cpu_count host_memory_gb cpu_arch price as_of}

  - name: lambda/gpu_2x_a100
    gpu: a100-pcie-40
    host: vm
    capabilities: {gpu_count: 2, os: linux, cpu_arch: x86_64, cpu_count: 60, host_memory_gb: 400}
    hourly_price: 3.98
    as_of: 2026-08-20
    recalled: [host]
    sources: {lambda-api: gpu gpu_count cpu_count host_memory_gb cpu_arch price as_of}

  - name: lambda/gpu_8x_a100_80gb_sxm4
    gpu: a100-sxm-80
    host: vm
    capabilities: {gpu_count: 8, os: linux, cpu_arch: x86_64, cpu_count: 240, host_memory_gb: 1800, nvlink: true,
      nvswitch: true, p2p: true}
    hourly_price: 22.32
    as_of: 2026-08-20
    recalled: [host]
    sources: {lambda-api: gpu gpu_count cpu_count host_memory_gb cpu_arch price as_of,
      nvswitch-guide: nvlink nvswitch p2p}

  - name: lambda/gpu_1x_h100_pcie
    gpu: h100-pcie
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: x86_64, cpu_count: 26, host_memory_gb: 200}
    hourly_price: 3.29
    as_of: 2026-08-20
    recalled: [host]
    sources: {lambda-api: gpu gpu_count cpu_count host_memory_gb cpu_arch price as_of}

  - name: lambda/gpu_1x_h100_sxm5
    gpu: h100-sxm
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: x86_64, cpu_count: 26, host_memory_gb: 225}
    hourly_price: 4.29
    as_of: 2026-08-20
    recalled: [host]
    sources: {lambda-api: gpu gpu_count cpu_count host_memory_gb cpu_arch price as_of}

  - name: lambda/gpu_2x_h100_sxm5
    gpu: h100-sxm
    host: vm
    capabilities: {gpu_count: 2, os: linux, cpu_arch: x86_64, cpu_count: 52, host_memory_gb: 450, nvlink: true}
    hourly_price: 8.38
    as_of: 2026-08-20
    unconfirmed: {nvlink: nobody has confirmed that this slice of a larger board keeps its links}
    recalled: [host, nvlink]
    sources: {lambda-api: gpu gpu_count cpu_count host_memory_gb cpu_arch price as_of}

  - name: lambda/gpu_4x_h100_sxm5
    gpu: h100-sxm
    host: vm
    capabilities: {gpu_count: 4, os: linux, cpu_arch: x86_64, cpu_count: 104, host_memory_gb: 900, nvlink: true}
    hourly_price: 16.36
    as_of: 2026-08-20
    unconfirmed: {nvlink: nobody has confirmed that this slice of a larger board keeps its links}
    recalled: [host, nvlink]
    sources: {lambda-api: gpu gpu_count cpu_count host_memory_gb cpu_arch price as_of}

  - name: lambda/gpu_8x_h100_sxm5
    gpu: h100-sxm
    host: vm
    capabilities: {gpu_count: 8, os: linux, cpu_arch: x86_64, cpu_count: 208, host_memory_gb: 1800, nvlink: true,
      nvswitch: true, p2p: true}
    hourly_price: 31.92
    as_of: 2026-08-20
    recalled: [host]
    sources: {lambda-api: gpu gpu_count cpu_count host_memory_gb cpu_arch price as_of,
      nvswitch-guide: nvlink nvswitch p2p}

  - name: lambda/gpu_1x_gh200
    gpu: gh200
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: aarch64, cpu_count: 64, host_memory_gb: 432}
    hourly_price: 2.29
    as_of: 2026-08-20
    note: An Arm host, so every package needs an aarch64 build.
    recalled: [host]
    sources: {lambda-api: gpu gpu_count cpu_count host_memory_gb cpu_arch price as_of}

  - name: lambda/gpu_1x_b200_sxm6
    gpu: b200
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: x86_64, cpu_count: 26, host_memory_gb: 360}
    hourly_price: 6.99
    as_of: 2026-08-20
    recalled: [host]
    sources: {lambda-api: gpu gpu_count cpu_count host_memory_gb cpu_arch price as_of}

  - name: lambda/gpu_2x_b200_sxm6
    gpu: b200
    host: vm
    capabilities: {gpu_count: 2, os: linux, cpu_arch: x86_64, cpu_count: 52, host_memory_gb: 720, nvlink: true}
    hourly_price: 13.78
    as_of: 2026-08-20
    unconfirmed: {nvlink: nobody has confirmed that this slice of a larger board keeps its links}
    recalled: [host, nvlink]
    sources: {lambda-api: gpu gpu_count cpu_count host_memory_gb cpu_arch price as_of}

  - name: lambda/gpu_8x_v100
    gpu: v100-sxm2-16
    host: vm
    capabilities: {gpu_count: 8, os: linux, cpu_arch: x86_64, cpu_count: 92, host_memory_gb: 448, nvlink: true,
      nvswitch: false, p2p: true}
    hourly_price: 6.32
    as_of: 2026-08-20
    note: Volta, which clouds are retiring and CUDA 13 has dropped.
    recalled: [host, nvlink, nvswitch, p2p]
    sources: {lambda-api: gpu gpu_count cpu_count host_memory_gb cpu_arch price as_of}

  # Modal prices the GPU, the processors and the memory apart. Each offer has 2 cores (4 vCPUs) at 0.04716 an hour and
  # 16 GB at 0.007992 for each GPU, in no chosen region.
  - name: modal/t4
    gpu: t4
    host: container
    capabilities: {gpu_count: 1, cpu_count: 4, host_memory_gb: 16}
    hourly_price: 0.8126
    price_status: derived
    as_of: 2026-10-01
    sources: {rental-ledger: price as_of, skypilot-modal: price}

  - name: modal/t4-x2
    gpu: t4
    host: container
    capabilities: {gpu_count: 2, cpu_count: 8, host_memory_gb: 32, nvlink: false, nvswitch: false}
    hourly_price: 1.6252
    price_status: derived
    as_of: 2026-10-01
    sources: {rental-ledger: price as_of, skypilot-modal: price, modal-gpus: gpu_count}

  - name: modal/l4
    gpu: l4
    host: container
    capabilities: {gpu_count: 1, cpu_count: 4, host_memory_gb: 16}
    hourly_price: 1.0214
    price_status: derived
    as_of: 2026-10-01
    sources: {rental-ledger: price as_of, skypilot-modal: price}

  - name: modal/l4-x2
    gpu: l4
    host: container
    capabilities: {gpu_count: 2, cpu_count: 8, host_memory_gb: 32, nvlink: false, nvswitch: false}
    hourly_price: 2.0428
    price_status: derived
    as_of: 2026-10-01
    sources: {rental-ledger: price as_of, skypilot-modal: price, modal-gpus: gpu_count}

  - name: modal/a100-80gb
    gpu: a100-sxm-80
    host: container
    capabilities: {gpu_count: 1, cpu_count: 4, host_memory_gb: 16}
    hourly_price: 2.7206
    price_status: derived
    as_of: 2026-10-01
    sources: {rental-ledger: price as_of, skypilot-modal: price}

  - name: modal/h100
    gpu: h100-sxm
    host: container
    capabilities: {gpu_count: 1, cpu_count: 4, host_memory_gb: 16}
    hourly_price: 4.1714
    price_status: derived
    as_of: 2026-10-01
    sources: {rental-ledger: price as_of, skypilot-modal: price}

  - name: modal/h100-x2
    gpu: h100-sxm
    host: container
    capabilities: {gpu_count: 2, cpu_count: 8, host_memory_gb: 32}
    hourly_price: 8.3428
    price_status: derived
    as_of: 2026-10-01
    sources: {rental-ledger: price as_of, skypilot-modal: price, modal-gpus: gpu_count}

  - name: modal/h200
    gpu: h200-sxm
    host: container
    capabilities: {gpu_count: 1, cpu_count: 4, host_memory_gb: 16}
    hourly_price: 4.7618
    price_status: derived
    as_of: 2026-10-01
    sources: {rental-ledger: price as_of, skypilot-modal: price}

  - name: modal/b200
    gpu: b200
    host: container
    capabilities: {gpu_count: 1, cpu_count: 4, host_memory_gb: 16}
    hourly_price: 6.4718
    price_status: derived
    as_of: 2026-10-01
    sources: {rental-ledger: price as_of, skypilot-modal: price}

  - name: modal/b200-x2
    gpu: b200
    host: container
    capabilities: {gpu_count: 2, cpu_count: 8, host_memory_gb: 32}
    hourly_price: 12.9436
    price_status: derived
    as_of: 2026-10-01
    sources: {rental-ledger: price as_of, skypilot-modal: price, modal-gpus: gpu_count}

  - name: modal/b300
    gpu: b300
    host: container
    capabilities: {gpu_count: 1, cpu_count: 4, host_memory_gb: 16}
    hourly_price: 7.3214
    price_status: derived
    as_of: 2026-10-01
    sources: {rental-ledger: price as_of, skypilot-modal: price}

  # RunPod's Secure Cloud, which is its own data centres. Processors and memory vary with the host.
  # Several GPUs cost the price of one times their number.
  - name: runpod/l4
    gpu: l4
    host: container
    capabilities: {gpu_count: 1}
    hourly_price: 0.49
    as_of: 2026-10-01
    sources: {rental-ledger: gpu price as_of}

  - name: runpod/l4-x2
    gpu: l4
    host: container
    capabilities: {gpu_count: 2, nvlink: false, nvswitch: false}
    hourly_price: 0.98
    price_status: derived
    as_of: 2026-10-01
    sources: {rental-ledger: gpu price as_of}

  - name: runpod/rtx-4090
    gpu: rtx-4090
    host: container
    capabilities: {gpu_count: 1}
    hourly_price: 0.74
    as_of: 2026-10-01
    sources: {rental-ledger: gpu price as_of}

  - name: runpod/l40s
    gpu: l40s
    host: container
    capabilities: {gpu_count: 1}
    hourly_price: 1.09
    as_of: 2026-10-01
    sources: {rental-ledger: gpu price as_of}

  - name: runpod/rtx-5090
    gpu: rtx-5090
    host: container
    capabilities: {gpu_count: 1}
    hourly_price: 0.99
    as_of: 2026-10-01
    sources: {rental-ledger: gpu price as_of}

  - name: runpod/rtx-pro-6000
    gpu: rtx-pro-6000-server
    host: container
    capabilities: {gpu_count: 1}
    hourly_price: 2.09
    as_of: 2026-10-01
    sources: {rental-ledger: gpu price as_of}

  - name: runpod/a100-sxm
    gpu: a100-sxm-80
    host: container
    capabilities: {gpu_count: 1}
    hourly_price: 1.79
    as_of: 2026-11-09
    sources: {data-receipts: gpu price as_of}

  - name: runpod/h100-pcie
    gpu: h100-pcie
    host: container
    capabilities: {gpu_count: 1}
    hourly_price: 2.89
    as_of: 2026-11-09
    sources: {data-receipts: gpu price as_of}

  - name: runpod/h100-sxm
    gpu: h100-sxm
    host: container
    capabilities: {gpu_count: 1}
    hourly_price: 3.99
    as_of: 2026-11-09
    sources: {data-receipts: gpu price as_of}

  - name: runpod/b200
    gpu: b200
    host: container
    capabilities: {gpu_count: 1}
    hourly_price: 6.79
    as_of: 2026-10-01
    sources: {rental-ledger: gpu price as_of}

  - name: runpod/mi300x
    gpu: mi300x
    host: container
    capabilities: {accelerator_count: 1}
    hourly_price: 2.39
    as_of: 2026-10-01
    sources: {rental-ledger: gpu price as_of}

  - name: runpod/mi300x-x2
    gpu: mi300x
    host: container
    capabilities: {accelerator_count: 2}
    hourly_price: 4.78
    price_status: derived
    as_of: 2026-10-01
    sources: {rental-ledger: gpu price as_of}

  - name: runpod/mi350x
    gpu: mi350x
    host: container
    capabilities: {accelerator_count: 1}
    hourly_price: 5.49
    as_of: 2026-10-01
    sources: {rental-ledger: gpu price as_of}

  # Nebius
  - name: nebius/gpu-rtx6000_1gpu-24vcpu-218gb
    gpu: rtx-pro-6000-server
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: x86_64, cpu_count: 24, host_memory_gb: 218}
    hourly_price: 1.8
    as_of: 2026-10-01
    recalled: [cpu_arch]
    sources: {rental-ledger: price as_of, skypilot-nebius: machine}

  - name: nebius/gpu-h100-sxm_1gpu-16vcpu-200gb
    gpu: h100-sxm
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: x86_64, cpu_count: 16, host_memory_gb: 200}
    hourly_price: 4.5
    as_of: 2026-10-01
    recalled: [cpu_arch]
    sources: {rental-ledger: price as_of, skypilot-nebius: machine}

  - name: nebius/gpu-h100-sxm_8gpu-128vcpu-1600gb
    gpu: h100-sxm
    host: vm
    capabilities: {gpu_count: 8, os: linux, cpu_arch: x86_64, cpu_count: 128, host_memory_gb: 1600, nvlink: true,
      nvswitch: true, p2p: true}
    hourly_price: 36
    price_status: derived
    as_of: 2026-10-01
    recalled: [cpu_arch]
    sources: {rental-ledger: price as_of, skypilot-nebius: machine, nvswitch-guide: nvlink nvswitch p2p}

  - name: nebius/gpu-h200-sxm_1gpu-16vcpu-200gb
    gpu: h200-sxm
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: x86_64, cpu_count: 16, host_memory_gb: 200}
    hourly_price: 5.4
    as_of: 2026-10-01
    recalled: [cpu_arch]
    sources: {rental-ledger: price as_of, skypilot-nebius: machine}

  - name: nebius/gpu-b200-sxm_1gpu-20vcpu-224gb
    gpu: b200
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: x86_64, cpu_count: 20, host_memory_gb: 224}
    hourly_price: 8.5
    as_of: 2026-10-01
    recalled: [cpu_arch]
    sources: {rental-ledger: price as_of, skypilot-nebius: machine}

  # Others
  - name: coreweave/hgx-b200
    gpu: b200
    host: container
    capabilities: {gpu_count: 8, os: linux, cpu_arch: x86_64, cpu_count: 128, host_memory_gb: 2048, nvlink: true,
      nvswitch: true, p2p: true}
    hourly_price: 68.8
    as_of: 2026-11-13
    spot: {hourly_price: 34.11, as_of: 2026-11-13}
    note: A whole node, used through Kubernetes.
    recalled: [cpu_arch]
    sources: {list-prices: machine price spot as_of, nvswitch-guide: nvlink nvswitch p2p}

  - name: digitalocean/gpu-mi300x1-192gb
    gpu: mi300x
    host: vm
    capabilities: {accelerator_count: 1, os: linux, cpu_arch: x86_64}
    hourly_price: 2.59
    as_of: 2026-10-01
    recalled: [cpu_arch]
    sources: {rental-ledger: gpu price as_of}

  - name: vultr/mi355x-x8
    gpu: mi355x
    host: metal
    capabilities: {accelerator_count: 8, os: linux, cpu_arch: x86_64}
    spot: {hourly_price: 20.72, as_of: 2026-10-01}
    recalled: [host, cpu_arch]
    note: Only a spot price was found.
    sources: {rental-ledger: gpu accelerator_count spot}

  # GitHub's hosted runners. Linux and macOS jobs have sudo without a password, and Windows jobs run as administrator.
  - name: github/linux_4_core_gpu
    gpu: t4
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: x86_64, cpu_count: 4, host_memory_gb: 28, root: false}
    locked: [cuda_driver, driver_version, driver_model, mig_enabled]
    hourly_price: 3.12
    as_of: 2026-01
    note: 0.052 a minute, for public repositories too. The price page is undated.
    recalled: [cpu_arch, as_of]
    sources: {github-docs: price cpu_count, github-runners: gpu gpu_count host_memory_gb host, github-hosted: root}

  - name: github/windows_4_core_gpu
    gpu: t4
    host: vm
    capabilities: {gpu_count: 1, os: windows, cpu_arch: x86_64, cpu_count: 4, host_memory_gb: 28}
    locked: [cuda_driver, driver_version, driver_model, mig_enabled]
    hourly_price: 6.12
    as_of: 2026-01
    note: 0.102 a minute, for public repositories too. The price page is undated.
    recalled: [cpu_arch, as_of]
    sources: {github-docs: price cpu_count, github-runners: gpu gpu_count host_memory_gb host, github-hosted: root}

  - name: github/macos_xl
    gpu: m2-pro
    host: vm
    capabilities: {accelerator_count: 1, os: macos, cpu_arch: aarch64, cpu_count: 5, root: false}
    hourly_price: 6.12
    as_of: 2026-01
    note: 0.102 a minute, under labels such as macos-15-xlarge. The price page is undated.
    unconfirmed: {accelerator.apple: a virtual machine may not offer all of Metal}
    recalled: [as_of]
    sources: {github-docs: gpu price cpu_count cpu_arch, github-hosted: root}

  # To buy. Prices rose sharply in 2026, so a launch price is too low: get a quote.
  - name: nvidia/rtx-2080
    gpu: rtx-2080
    host: card
    capabilities: {gpu_count: 1}
    purchase_price: 699
    price_status: launch
    as_of: 2025-06-16
    sources: {gpu-info: gpu gpu_count host price as_of}

  - name: nvidia/rtx-a6000
    gpu: rtx-a6000
    host: card
    capabilities: {gpu_count: 1}
    purchase_price: 4649
    price_status: launch
    as_of: 2025-06-16
    note: Hosting vGPU also takes a licence and, from memory, disabling the display outputs.
    sources: {gpu-info: gpu gpu_count host price as_of}

  - name: nvidia/rtx-4090
    gpu: rtx-4090
    host: card
    capabilities: {gpu_count: 1}
    purchase_price: 1599
    price_status: launch
    as_of: 2025-06-16
    sources: {gpu-info: gpu gpu_count host price as_of}

  - name: nvidia/rtx-5090
    gpu: rtx-5090
    host: card
    capabilities: {gpu_count: 1}
    purchase_price: 1999
    price_status: launch
    as_of: 2025-06-16
    sources: {gpu-info: gpu gpu_count host price as_of}

  - name: nvidia/rtx-pro-6000-ws
    gpu: rtx-pro-6000-ws
    host: card
    capabilities: {gpu_count: 1}
    purchase_price: 16000
    price_status: estimate
    as_of: 2026-08
    note: A single report of NVIDIA's shop price. It launched at 8565.
    secondhand: [price, as_of]

  - name: nvidia/dgx-spark
    gpu: gb10
    host: system
    capabilities: {gpu_count: 1, os: linux, cpu_arch: aarch64, cpu_count: 20, host_memory_gb: 128}
    purchase_price: 4699
    price_status: estimate
    as_of: 2026-02-23
    note: It launched at 3999, and one report has it near 6950 in October 2026.
    recalled: [cpu_count, host_memory_gb, cpu_arch]
    secondhand: [price, as_of]

  - name: nvidia/jetson-agx-orin-devkit
    gpu: jetson-agx-orin-64
    host: system
    capabilities: {gpu_count: 1, os: linux, cpu_arch: aarch64, cpu_count: 12, host_memory_gb: 64}
    purchase_price: 3499
    price_status: estimate
    as_of: 2026-07
    note: It cost 1999 until July 2026.
    recalled: [cpu_count, host_memory_gb, cpu_arch]
    secondhand: [price, as_of]

  - name: nvidia/jetson-agx-thor-devkit
    gpu: jetson-agx-thor
    host: system
    capabilities: {gpu_count: 1, os: linux, cpu_arch: aarch64, cpu_count: 14, host_memory_gb: 128}
    purchase_price: 5499
    price_status: estimate
    as_of: 2026-07
    note: It cost 3499 until July 2026.
    recalled: [cpu_count, host_memory_gb, cpu_arch]
    secondhand: [price, as_of]

  - name: amd/instinct-mi210
    gpu: mi210
    host: card
    capabilities: {accelerator_count: 1}
    purchase_price: 8000
    price_status: estimate
    as_of: 2026-08-21
    note: A reported street price. No rental of this generation was found.
    sources: {hf-hardware: gpu price as_of}

  - name: amd/radeon-rx-7900-xtx
    gpu: rx-7900-xtx
    host: card
    capabilities: {accelerator_count: 1}
    purchase_price: 1000
    price_status: launch
    as_of: 2026-08-21
    sources: {hf-hardware: gpu price as_of}

  - name: amd/radeon-rx-9070-xt
    gpu: rx-9070-xt
    host: card
    capabilities: {accelerator_count: 1}
    purchase_price: 600
    price_status: launch
    as_of: 2026-08-21
    sources: {hf-hardware: gpu price as_of}

  - name: intel/arc-b580
    gpu: arc-b580
    host: card
    capabilities: {accelerator_count: 1}
    purchase_price: 250
    price_status: launch
    as_of: 2026-08-21
    sources: {hf-hardware: gpu price as_of}

  - name: apple/mac-m4-32gb
    gpu: m4
    host: system
    capabilities: {accelerator_count: 1, os: macos, cpu_arch: aarch64, host_memory_gb: 32}
    purchase_price: 1600
    price_status: launch
    as_of: 2026-08-21
    note: CPU and GPU share the memory.
    sources: {hf-hardware: gpu host_memory_gb price as_of}

  # No price was found for NVIDIA's data-centre cards. These can be bought once an overlay quotes them.
  - name: nvidia/l4
    gpu: l4
    host: card

  - name: nvidia/a30
    gpu: a30
    host: card

# What each GPU is able to do in the right machine. Each key is a product of probe/gpu_probe/vocabulary/gpus.json, which
# gives its model, generation, memory and SM count; an offer may name any product there, with or without an entry here.
# `memory_mib` is what the driver or the cloud reports. `vgpu` means that the 595 driver has profiles for it.
gpus:
  v100-pcie-32:
    capabilities: {nvlink: false, p2p: true, mig: false, vgpu: true, ecc: true, fan: false, nvenc: true, nvdec: true,
      c2c: false, dla: false, confidential_compute: false, prm_counters: false}
    windows: true
    power_w: 250
    note: The 580 driver serves CUDA 13.0, but no CUDA 13 toolkit builds for this GPU.
    recalled: [nvlink, p2p, vgpu, ecc, fan, nvenc, nvdec, c2c, dla, windows]
    sources: {cuda-legacy: compute_capability, gpu-info: gpu_memory_gb sm_count power_w, arch-matrix: spans,
      mig-guide: mig, nvml-h: prm_counters, cc-vms: confidential_compute}

  v100-sxm2-16:
    capabilities: {nvlink: true, p2p: true, mig: false, vgpu: true, ecc: true, fan: false, nvenc: true, nvdec: true,
      c2c: false, dla: false, confidential_compute: false, prm_counters: false}
    link: sxm
    windows: true
    power_w: 300
    note: The usual board links its eight GPUs directly, with no switch.
    recalled: [vgpu, ecc, fan, nvenc, nvdec, c2c, dla, windows]
    sources: {cuda-legacy: compute_capability, gpu-info: gpu_memory_gb sm_count power_w, arch-matrix: spans,
      mig-guide: mig, nvml-h: prm_counters, cc-vms: confidential_compute, gcp-gpus: nvlink p2p}

  t4:
    capabilities: {nvlink: false, p2p: true, mig: false, vgpu: true, ecc: true, fan: false, nvenc: true, nvdec: true,
      c2c: false, dla: false, confidential_compute: false, prm_counters: false}
    windows: true
    power_w: 70
    memory_mib: 15360
    note: Turing is the oldest generation left in CUDA 13.
    recalled: [p2p, dla]
    sources: {gpuhunt: compute_capability, k8s-infra: memory_mib ecc fan c2c power_w, gpu-info: gpu_memory_gb sm_count,
      maxine: nvenc nvdec, arch-matrix: spans, kernel-modules: vgpu, github-docs: windows, mig-guide: mig,
      nvml-h: prm_counters, cc-vms: confidential_compute, gcp-gpus: nvlink}

  t4g:
    capabilities: {nvlink: false, mig: false, ecc: true, fan: false, nvenc: true, nvdec: true, c2c: false, dla: false,
      confidential_compute: false, prm_counters: false, cpu_arch: aarch64}
    windows: false
    note: Found only in the Arm-based AWS g5g.
    recalled: [sm_count, nvlink, ecc, fan, nvenc, nvdec, c2c, dla, windows]
    sources: {ec2-info: compute_capability gpu_memory_gb, arch-matrix: spans, mig-guide: mig, nvml-h: prm_counters,
      cc-vms: confidential_compute}

  rtx-2080:
    capabilities: {nvlink: true, p2p: true, mig: false, vgpu: false, ecc: false, fan: true, nvenc: true, nvdec: true,
      c2c: false, dla: false, confidential_compute: false, prm_counters: false}
    link: bridge
    windows: true
    power_w: 215
    note: P2P takes the NVLink bridge.
    recalled: [p2p, ecc, fan, nvenc, nvdec, c2c, dla]
    sources: {cccl: compute_capability windows, gpu-info: gpu_memory_gb sm_count power_w nvlink, arch-matrix: spans,
      kernel-modules: vgpu, mig-guide: mig, nvml-h: prm_counters, cc-vms: confidential_compute}

  a10:
    capabilities: {nvlink: false, p2p: true, mig: false, vgpu: true, ecc: true, fan: false, nvenc: true, nvdec: true,
      c2c: false, dla: false, confidential_compute: false, prm_counters: false}
    windows: true
    power_w: 150
    note: The sm_86 target arrived in CUDA 11.1, after the rest of Ampere.
    recalled: [nvlink, p2p, ecc, fan, c2c, dla, spans, windows]
    sources: {cuda-gpus: compute_capability, gpu-info: gpu_memory_gb sm_count power_w, maxine: nvenc nvdec,
      arch-matrix: spans, kernel-modules: vgpu, mig-guide: mig, nvml-h: prm_counters, cc-vms: confidential_compute}

  a10g:
    capabilities: {nvlink: false, mig: false, vgpu: true, ecc: true, fan: false, nvenc: true, nvdec: true, c2c: false,
      dla: false, confidential_compute: false, prm_counters: false}
    windows: true
    power_w: 300
    memory_mib: 22888
    note: An AWS g5 part, different from the A10.
    recalled: [ecc, fan, nvenc, nvdec, c2c, dla, power_w, spans, windows]
    secondhand: [sm_count]
    sources: {ec2-info: compute_capability gpu_memory_gb, karpenter-aws: memory_mib, arch-matrix: spans,
      kernel-modules: vgpu, mig-guide: mig, nvml-h: prm_counters, cc-vms: confidential_compute, ec2-gpus: nvlink}

  a30:
    capabilities: {nvlink: true, p2p: true, mig: true, vgpu: true, ecc: true, fan: false, nvenc: false, nvdec: true,
      c2c: false, dla: false, confidential_compute: false, prm_counters: false}
    link: bridge
    windows: true
    power_w: 165
    recalled: [nvlink, p2p, ecc, fan, nvenc, nvdec, c2c, dla, windows]
    sources: {mig-guide: mig, gpu-info: gpu_memory_gb sm_count power_w, arch-matrix: spans, kernel-modules: vgpu,
      nvml-h: prm_counters, cc-vms: confidential_compute}

  a100-pcie-40:
    capabilities: {nvlink: true, p2p: true, mig: true, vgpu: true, ecc: true, fan: false, nvenc: false, nvdec: true,
      c2c: false, dla: false, confidential_compute: false, prm_counters: false}
    link: bridge
    windows: true
    power_w: 250
    recalled: [ecc, fan, c2c, dla, windows]
    sources: {mig-guide: mig, gpu-info: gpu_memory_gb sm_count power_w, dynamo: nvenc nvdec, arch-matrix: spans,
      kernel-modules: vgpu, nvml-h: prm_counters, cc-vms: confidential_compute, nvlink-page: nvlink p2p}

  a100-pcie-80:
    capabilities: {nvlink: true, p2p: true, mig: true, vgpu: true, ecc: true, fan: false, nvenc: false, nvdec: true,
      c2c: false, dla: false, confidential_compute: false, prm_counters: false}
    link: bridge
    windows: true
    power_w: 300
    recalled: [ecc, fan, c2c, dla, power_w, windows]
    sources: {mig-guide: mig, gpu-info: gpu_memory_gb sm_count, azure-health: nvlink p2p, dynamo: nvenc nvdec,
      arch-matrix: spans, kernel-modules: vgpu, nvml-h: prm_counters, cc-vms: confidential_compute}

  a100-sxm-40:
    capabilities: {nvlink: true, p2p: true, mig: true, vgpu: true, ecc: true, fan: false, nvenc: false, nvdec: true,
      c2c: false, dla: false, confidential_compute: false, prm_counters: false}
    link: switch
    power_w: 400
    memory_mib: 40960
    note: Boards of eight have a switch; boards of four link directly.
    recalled: [sm_count, dla]
    sources: {mig-guide: mig, k8s-infra: memory_mib ecc fan c2c power_w, nvswitch-guide: nvlink p2p,
      dynamo: nvenc nvdec, arch-matrix: spans, kernel-modules: vgpu, nvml-h: prm_counters, cc-vms: confidential_compute}

  a100-sxm-80:
    capabilities: {nvlink: true, p2p: true, mig: true, vgpu: true, ecc: true, fan: false, nvenc: false, nvdec: true,
      c2c: false, dla: false, confidential_compute: false, prm_counters: false}
    link: switch
    power_w: 400
    memory_mib: 81920
    note: Only boards of eight have a switch.
    recalled: [sm_count, ecc, fan, c2c, dla, power_w]
    sources: {mig-guide: mig, karpenter-aws: memory_mib, nvswitch-guide: nvlink p2p, dynamo: nvenc nvdec,
      arch-matrix: spans, kernel-modules: vgpu, nvml-h: prm_counters, cc-vms: confidential_compute}

  rtx-a6000:
    capabilities: {nvlink: true, p2p: true, mig: false, vgpu: true, ecc: true, fan: true, nvenc: true, nvdec: true,
      c2c: false, dla: false, confidential_compute: false, prm_counters: false}
    link: bridge
    windows: true
    power_w: 300
    note: From memory, it ships with ECC off, and hosts vGPU only with its display outputs disabled.
    recalled: [ecc, fan, nvenc, nvdec, c2c, dla, spans, windows]
    sources: {cuda-gpus: compute_capability, gpu-info: gpu_memory_gb sm_count power_w, arch-matrix: spans,
      kernel-modules: vgpu, mig-guide: mig, nvml-h: prm_counters, cc-vms: confidential_compute,
      puget-nvlink: nvlink p2p}

  l4:
    capabilities: {nvlink: false, p2p: true, mig: false, vgpu: true, ecc: true, fan: false, nvenc: true, nvdec: true,
      c2c: false, dla: false, confidential_compute: false, prm_counters: false}
    windows: true
    power_w: 72
    memory_mib: 22888
    recalled: [p2p, ecc, fan, c2c, dla]
    sources: {cuda-gpus: compute_capability, gpu-info: gpu_memory_gb sm_count power_w, karpenter-aws: memory_mib,
      dynamo: nvenc nvdec, arch-matrix: spans, kernel-modules: vgpu, cccl: windows, mig-guide: mig,
      nvml-h: prm_counters, cc-vms: confidential_compute, gcp-gpus: nvlink}

  l40s:
    capabilities: {nvlink: false, p2p: true, mig: false, vgpu: true, ecc: true, fan: false, nvenc: true, nvdec: true,
      c2c: false, dla: false, confidential_compute: false, prm_counters: false}
    windows: true
    power_w: 350
    memory_mib: 46068
    note: A test that asks the driver for 48 GiB finds 45.
    recalled: [p2p, dla, windows]
    secondhand: [sm_count]
    sources: {cuda-gpus: compute_capability, gpuhunt: gpu_memory_gb, k8s-infra: memory_mib ecc fan c2c power_w,
      dynamo: nvenc nvdec, arch-matrix: spans, kernel-modules: vgpu, mig-guide: mig, nvml-h: prm_counters,
      cc-vms: confidential_compute, l40s-sheet: nvlink}

  rtx-4090:
    capabilities: {nvlink: false, p2p: false, mig: false, vgpu: false, fan: true, nvenc: true, nvdec: true, c2c: false,
      dla: false, confidential_compute: false, prm_counters: false}
    windows: true
    power_w: 450
    note: The stock driver refuses P2P.
    recalled: [fan, c2c, dla, windows]
    sources: {cuda-gpus: compute_capability, gpu-info: gpu_memory_gb sm_count power_w, p2p-patch: p2p,
      maxine: nvenc nvdec, arch-matrix: spans, kernel-modules: vgpu, mig-guide: mig, nvml-h: prm_counters,
      cc-vms: confidential_compute, kentino: nvlink}

  h100-pcie:
    capabilities: {nvlink: true, p2p: true, mig: true, vgpu: true, ecc: true, fan: false, nvenc: false, nvdec: true,
      c2c: false, dla: false, confidential_compute: true, prm_counters: false}
    link: bridge
    windows: true
    power_w: 350
    note: CCCL runs an H100 under Windows, without saying which kind.
    recalled: [nvlink, p2p, ecc, fan, c2c, dla, windows]
    sources: {mig-guide: mig, gpu-info: gpu_memory_gb sm_count power_w, dynamo: nvenc nvdec,
      cc-containers: confidential_compute, arch-matrix: spans, kernel-modules: vgpu, nvml-h: prm_counters}

  h100-nvl:
    capabilities: {nvlink: true, p2p: true, mig: true, vgpu: true, ecc: true, fan: false, nvenc: false, nvdec: true,
      c2c: false, dla: false, confidential_compute: true, prm_counters: false}
    link: bridge
    windows: true
    power_w: 400
    recalled: [sm_count, ecc, fan, c2c, dla, power_w, windows]
    sources: {mig-guide: mig, azure-health: nvlink p2p, dynamo: nvenc nvdec, cc-containers: confidential_compute,
      arch-matrix: spans, kernel-modules: vgpu, nvml-h: prm_counters}

  h100-sxm:
    capabilities: {nvlink: true, p2p: true, mig: true, vgpu: true, ecc: true, fan: false, nvenc: false, nvdec: true,
      c2c: false, dla: false, confidential_compute: true, prm_counters: false}
    link: switch
    power_w: 700
    memory_mib: 81559
    note: Only boards of eight have a switch, and so multicast.
    recalled: [dla]
    sources: {mig-guide: mig, k8s-infra: memory_mib ecc fan c2c power_w, gpu-info: sm_count, nvswitch-guide: nvlink p2p,
      dynamo: nvenc nvdec, cc-containers: confidential_compute, arch-matrix: spans, kernel-modules: vgpu,
      nvml-h: prm_counters}

  h200-sxm:
    capabilities: {nvlink: true, p2p: true, mig: true, vgpu: true, ecc: true, fan: false, nvenc: false, nvdec: true,
      c2c: false, dla: false, confidential_compute: true, prm_counters: false}
    link: switch
    power_w: 700
    note: Only boards of eight have a switch.
    recalled: [ecc, dla]
    sources: {mig-guide: mig, exporter: fan c2c power_w, gpu-info: sm_count, nvswitch-guide: nvlink p2p,
      dynamo: nvenc nvdec, cc-containers: confidential_compute, arch-matrix: spans, kernel-modules: vgpu,
      nvml-h: prm_counters}

  gh200:
    capabilities: {nvlink: false, mig: true, vgpu: true, ecc: true, fan: false, nvenc: false, nvdec: true, c2c: true,
      dla: false, confidential_compute: false, prm_counters: false, cpu_arch: aarch64}
    windows: false
    power_w: 1000
    spans: {cuda_toolkit: {least: "12.2"}, cuda_driver: {least: "12.2"}}
    varies: [nvlink]
    note: The single module with 96 GB (another has 144). The power figure includes the CPU.
    recalled: [sm_count, nvlink, ecc, fan, nvenc, nvdec, dla, confidential_compute, power_w, spans, windows]
    sources: {mig-guide: mig, admin-tools: c2c, arch-matrix: spans, kernel-modules: vgpu, nvml-h: prm_counters}

  b200:
    capabilities: {nvlink: true, p2p: true, mig: true, vgpu: true, ecc: true, fan: false, nvenc: false, nvdec: true,
      c2c: false, dla: false, confidential_compute: true, prm_counters: true}
    link: switch
    windows: false
    power_w: 1000
    memory_mib: 183359
    note: For C2C, see gb200.
    recalled: [dla, windows]
    sources: {mig-guide: mig, k8s-infra: memory_mib ecc fan c2c power_w, flashinfer: sm_count,
      nvswitch-guide: nvlink p2p, dynamo: nvenc nvdec, cc-containers: confidential_compute, arch-matrix: spans,
      kernel-modules: vgpu, nvml-h: prm_counters}

  b300:
    capabilities: {nvlink: true, p2p: true, mig: true, vgpu: true, ecc: true, fan: false, nvenc: false, nvdec: true,
      c2c: false, dla: false, confidential_compute: true, prm_counters: true}
    link: switch
    windows: false
    power_w: 1100
    memory_mib: 275040
    note: Marketed as 288 GB.
    recalled: [ecc, fan, nvenc, nvdec, c2c, dla, power_w, spans, windows]
    secondhand: [sm_count]
    sources: {cuda-gpus: compute_capability, gpuhunt: gpu_memory_gb, karpenter-aws: memory_mib,
      nvswitch-guide: nvlink p2p, mig-620: mig spans, cc-containers: confidential_compute, kernel-modules: vgpu,
      nvml-h: prm_counters}

  gb200:
    capabilities: {nvlink: true, p2p: true, mig: true, vgpu: true, ecc: true, fan: false, nvenc: false, nvdec: true,
      c2c: true, dla: false, prm_counters: true, cpu_arch: aarch64}
    link: switch
    windows: false
    power_w: 1200
    memory_mib: 189471
    note: Figures are for one of the four GPUs in a node. NVLink between machines takes two nodes of a rack.
    recalled: [dla, windows]
    sources: {mig-guide: mig, k8s-infra: memory_mib ecc fan c2c power_w, flashinfer: sm_count, azure-gb200: nvlink p2p,
      dynamo: nvenc nvdec, arch-matrix: spans, kernel-modules: vgpu, nvml-h: prm_counters}

  gb300:
    capabilities: {nvlink: true, p2p: true, mig: true, ecc: true, fan: false, nvenc: false, nvdec: true, c2c: true,
      dla: false, prm_counters: true, cpu_arch: aarch64}
    link: switch
    windows: false
    power_w: 1400
    memory_mib: 284208
    note: Figures are for one of the four GPUs in a node. The 595 driver lists no vGPU profile for it.
    recalled: [gpu_memory_gb, p2p, nvenc, nvdec, dla, spans, windows]
    secondhand: [sm_count]
    sources: {cuda-gpus: compute_capability, k8s-infra: memory_mib ecc fan c2c power_w mig nvlink, nvml-h: prm_counters}

  rtx-5090:
    capabilities: {nvlink: false, p2p: false, mig: false, vgpu: false, ecc: false, fan: true, nvenc: true, nvdec: true,
      c2c: false, dla: false, confidential_compute: false}
    windows: true
    power_w: 575
    note: The stock driver refuses P2P.
    recalled: [ecc, fan, c2c, dla, confidential_compute, windows]
    sources: {cuda-gpus: compute_capability, gpu-info: gpu_memory_gb sm_count power_w, p2p-patch: p2p,
      maxine: nvenc nvdec, arch-matrix: spans, kernel-modules: vgpu, mig-guide: mig, kentino: nvlink}

  rtx-pro-4500-server:
    capabilities: {nvlink: false, mig: true, ecc: true, fan: false, nvenc: true, nvdec: true, c2c: false, dla: false}
    windows: true
    memory_mib: 32768
    varies: [fan, ecc, mig]
    recalled: [sm_count, nvlink, ecc, fan, c2c, dla, windows]
    unconfirmed: {mig: NVIDIA lists MIG for the RTX PRO 4500 without saying which edition}
    sources: {ec2-info: compute_capability gpu_memory_gb, karpenter-aws: memory_mib, maxine: nvenc nvdec,
      arch-matrix: spans, mig-620: mig}

  rtx-pro-6000-server:
    capabilities: {nvlink: false, p2p: true, mig: true, vgpu: true, ecc: true, fan: false, nvenc: true, nvdec: true,
      c2c: false, dla: false, confidential_compute: true}
    windows: true
    power_w: 600
    memory_mib: 98304
    recalled: [sm_count, p2p, ecc, fan, c2c, dla, power_w, windows]
    sources: {mig-guide: mig, karpenter-aws: memory_mib, maxine: nvenc nvdec, cc-containers: confidential_compute,
      arch-matrix: spans, kernel-modules: vgpu, kentino: nvlink}

  rtx-pro-6000-ws:
    capabilities: {nvlink: false, p2p: true, mig: true, vgpu: false, ecc: true, fan: true, nvenc: true, nvdec: true,
      c2c: false, dla: false, confidential_compute: false}
    windows: true
    power_w: 600
    note: The Workstation Edition (Max-Q is 300 W). From memory, MIG also takes a change of display mode.
    recalled: [p2p, ecc, fan, c2c, dla, confidential_compute, windows]
    sources: {mig-guide: mig, gpu-info: gpu_memory_gb sm_count power_w, maxine: nvenc nvdec, arch-matrix: spans,
      kernel-modules: vgpu, kentino: nvlink}

  gb10:
    capabilities: {nvlink: false, p2p: false, mig: false, vgpu: false, ecc: false, fan: false, nvenc: true, nvdec: true,
      c2c: true, dla: false, confidential_compute: false, cpu_arch: aarch64, gpudirect_rdma: false}
    windows: false
    power_w: 140
    note: The DGX Spark's chip. CPU and GPU share the memory.
    recalled: [p2p, ecc, fan, c2c, dla, confidential_compute, spans, windows]
    secondhand: [sm_count]
    sources: {cuda-gpus: compute_capability, gb10-page: gpu_memory_gb power_w, spark-thor: nvenc nvdec,
      kernel-modules: vgpu nvlink, mig-guide: mig, spark-rdma: gpudirect_rdma}

  jetson-agx-orin-64:
    capabilities: {nvlink: false, p2p: false, mig: false, vgpu: false, ecc: false, fan: false, nvenc: true, nvdec: true,
      c2c: false, dla: true, confidential_compute: false, prm_counters: false, cpu_arch: aarch64}
    windows: false
    power_w: 60
    spans: {cuda_toolkit: {least: "11.4"}, cuda_driver: {least: "11.4"}}
    varies: [dla, nvenc]
    note: CPU and GPU share the memory. JetPack sets the driver. A low power mode hides SMs.
    recalled: [gpu_memory_gb, nvlink, p2p, vgpu, ecc, fan, nvenc, nvdec, c2c, power_w, spans, windows]
    sources: {cuda-gpus: compute_capability, orin-sms: sm_count, orin-dla: dla, mig-guide: mig, nvml-h: prm_counters,
      cc-vms: confidential_compute}

  jetson-agx-thor:
    capabilities: {nvlink: false, p2p: false, mig: true, vgpu: false, fan: false, nvenc: true, nvdec: true, c2c: false,
      dla: false, confidential_compute: false, cpu_arch: aarch64}
    windows: false
    power_w: 130
    note: CPU and GPU share the memory. CUDA 12 called it 10.1. MIG takes JetPack 7.2.
    recalled: [gpu_memory_gb, p2p, vgpu, fan, c2c, confidential_compute, power_w, spans, windows]
    secondhand: [sm_count, dla]
    sources: {cuda-gpus: compute_capability, spark-thor: nvenc nvdec, xformers: spans, mig-guide: mig,
      kernel-modules: nvlink}

  mi300x: {power_w: 750, recalled: [power_w], sources: {rocm-specs: accelerator_arch accelerator_memory_gb}}
  mi210: {power_w: 300, sources: {hf-hardware: power_w}}
  rx-7900-xtx: {power_w: 355, sources: {hf-hardware: power_w}}
  rx-9070-xt: {power_w: 304, sources: {hf-hardware: power_w}}
  arc-b580: {power_w: 190, sources: {hf-hardware: power_w}}
  m4: {power_w: 22, sources: {hf-hardware: power_w}}

# What follows from the facts above. An entry's own word always stands; then the first rule to give a name a value wins;
# then the GPU model. A `sure` rule is beyond doubt, so it also holds for runners and for offers that name no `gpu`.
# The CUDA limits come from the `spans` sources of the models above; the other rules are recalled from NVIDIA's manuals.
rules:
  # The kind of machine
  - hosts: [card]
    note: The host that a bare card is assumed to go in.
    capabilities: {os: linux, cpu_arch: x86_64, cpu_count: 16, host_memory_gb: 64, numa: false, infiniband: false}
    options: {os: [linux, windows], wsl: [false, true]}
  - hosts: [container]
    sure: true
    note: The provider owns the driver, and user 0 in its container has no power over it.
    capabilities: {container: true, root: false, vgpu: false}
    locked: [container, root, cuda_driver, driver_version, mig_enabled]
  - hosts: [container]
    capabilities: {os: linux, cpu_arch: x86_64}
  - note: An offer is one machine, with whole GPUs unless it says otherwise.
    capabilities: {node_count: 1, multinode_nvlink: false, wsl: false, vgpu_guest: false, mig_enabled: false,
      confidential_compute: false}
  - when: gpu_count >= 2
    capabilities: {identical_gpus: true}
  - when: cpu_count <= 32 and not c2c
    capabilities: {numa: false}
  - when: gpu_count >= 8 and cpu_count >= 88
    capabilities: {numa: true}
    unconfirmed: {numa: a host of this size has two sockets but a VM may hide that}
  - when: os != linux
    sure: true
    capabilities: {wsl: false}
  - when: os == macos and cpu_arch == aarch64
    sure: true
    capabilities: {accelerator.apple: true}
  - when: os == macos
    sure: true
    capabilities: {accelerator.apple: unknown}
  - when: gpu_count >= 0 or compute_capability
    sure: true
    note: Whoever describes a machine's GPUs would have listed another maker's.
    capabilities: {accelerator.*: false}

  # Jetson
  - when: tegra or compute_capability == 5.3 or compute_capability == 6.2 or compute_capability == 7.2
      or compute_capability == 8.7 or compute_capability == 11.0
    sure: true
    note: The driver comes with JetPack.
    capabilities: {tegra: true, cpu_arch: aarch64}
    locked: [cuda_driver, driver_version]
  - when: compute_capability >= 3.5 and compute_capability != 10.1
    sure: true
    capabilities: {tegra: false}
  - when: not tegra
    sure: true
    capabilities: {dla: false}
  - when: tegra
    capabilities: {clock_lock: false, power_limit: false, concurrent_managed_access: unknown, ipc: unknown,
      pageable_memory_access: unknown, gpudirect_rdma: unknown}

  # vGPU
  - hosts: [vm]
    sure: true
    note: Hosting takes bare metal.
    capabilities: {vgpu: false}
  - when: vgpu_guest
    sure: true
    capabilities: {vgpu: false, clock_lock: false, power_limit: false}
  - when: vgpu_guest
    note: A fraction has its own memory and share of the SMs, and its driver has to match the host's.
    capabilities: {gpu_memory_gb: unknown, sm_count: unknown, mig: false, fan: false, ecc: unknown,
      managed_memory: unknown, concurrent_managed_access: unknown, memory_pools: unknown, virtual_memory: unknown}
    locked: [cuda_driver, driver_version]
  - when: vgpu
    hosts: [metal, card, system]
    capabilities: {vgpu: true}
  - when: vgpu
    note: The offer does not say whether it is bare metal.
    capabilities: {vgpu: unknown}

  # Links
  - when: gpu_count == 1
    note: A lone GPU has nothing to link to, even on an SXM board.
    capabilities: {nvlink: false, p2p: false}
  - when: nvlink
    note: A GPU that is able to link has a link only where the offer says so.
    capabilities: {nvlink: unknown}
  - when: nvlink
    capabilities: {p2p: true}
  - when: p2p
    note: Two GPUs that could do P2P often cannot in a given machine.
    capabilities: {p2p: unknown}
  - when: not nvlink
    sure: true
    capabilities: {nvswitch: false, multinode_nvlink: false}
  - when: nvswitch
    sure: true
    capabilities: {nvlink: true}
  - when: compute_capability < 9.0 or not nvswitch
    sure: true
    capabilities: {multicast: false}
  - when: nvswitch and compute_capability >= 9.0
    note: By the source nvswitch-guide, and by NCCL's account of NVLink SHARP.
    capabilities: {multicast: true}
  - when: compute_capability < 9.0 or cpu_arch == x86_64
    sure: true
    capabilities: {c2c: false}

  # PRM counters take Blackwell, Linux and a live NVLink.
  - when: compute_capability < 10.0 or os != linux
    sure: true
    capabilities: {prm_counters: false}
  - when: not nvlink
    capabilities: {prm_counters: false}
  - when: prm_counters and nvlink and os == linux
    capabilities: {prm_counters: true}
  - capabilities: {prm_counters: unknown}

  # MIG, clocks and power
  - when: compute_capability < 8.0
    sure: true
    capabilities: {mig: false}
  - when: mig_enabled
    sure: true
    capabilities: {mig: true}
  - when: not mig
    sure: true
    capabilities: {mig_enabled: false}
  # These take a later driver for MIG than for CUDA, by the source mig-620.
  - {when: gpu_model == RTXPRO6000, sure: true, prerequisites: {mig_enabled: driver_version >= 575.51.03}}
  - {when: gpu_model == RTXPRO5000, sure: true, prerequisites: {mig_enabled: driver_version >= 575.57.08}}
  - {when: gpu_model == RTXPRO4500, sure: true, prerequisites: {mig_enabled: driver_version >= 575.64}}
  - {when: gpu_model == B300, sure: true, prerequisites: {mig_enabled: driver_version >= 580.82.07}}
  - when: compute_capability < 7.0
    sure: true
    capabilities: {clock_lock: false}
  - when: gpu_model == GB10
    note: It shows no power cap.
    capabilities: {clock_lock: unknown, power_limit: false}
  - when: compute_capability >= 7.0
    capabilities: {clock_lock: true, power_limit: true}
  - hosts: [vm]
    unconfirmed:
      clock_lock: a cloud VM may refuse to lock clocks
      power_limit: a cloud VM may refuse a new power limit
      prm_counters: a cloud VM may be barred from reading PRM counters
  - when: mig
    hosts: [vm]
    unconfirmed: {mig_enabled: a cloud VM may refuse to switch MIG on}

  # Memory, and the driver's APIs
  - when: os == windows or wsl
    sure: true
    capabilities: {concurrent_managed_access: false, pageable_memory_access: false, gpudirect_storage: false}
  - when: os == windows
    note: These depend on the driver model.
    capabilities: {memory_pools: unknown, gpudirect_rdma: false}
  - when: compute_capability >= 6.0
    capabilities: {managed_memory: true, concurrent_managed_access: true, memory_pools: true, virtual_memory: true,
      ipc: true, cooperative_launch: true}
  - when: c2c
    note: Without C2C it takes HMM, which depends on the kernel and the driver's build, and so stays unknown.
    capabilities: {pageable_memory_access: true}
  - when: compute_capability < 7.5 and cpu_arch == x86_64
    capabilities: {pageable_memory_access: false}
  - when: ecc and not vgpu_guest
    capabilities: {gpudirect_rdma: true}
    unconfirmed: {gpudirect_rdma: it also takes a network card that can use it}
  - when: fan and not ecc
    capabilities: {gpudirect_rdma: false}
  - when: not gpudirect_rdma
    capabilities: {gpudirect_storage: false}

  # Windows driver models
  - when: os == windows and not fan
    capabilities: {driver_model: tcc}
    options: {driver_model: [tcc, mcdm, wddm]}
    unconfirmed: {driver_model: it depends on the image; WDDM takes the cloud's graphics driver}
  - {when: not fan, hosts: [card], options: {driver_model: [tcc, mcdm]}}
  - {when: fan and (vgpu or mig), hosts: [card], options: {driver_model: [wddm, tcc]}, note: A workstation card.}
  - {when: fan, hosts: [card], options: {driver_model: [wddm]}, note: GeForce.}

  # The CUDA versions that each generation can take
  - {when: compute_capability < 5.0, sure: true, spans: {cuda_toolkit: {most: "11.8"}, cuda_driver: {most: "11.4"}}}
  - {when: compute_capability < 7.5, sure: true, spans: {cuda_toolkit: {most: "12.9"}, cuda_driver: {most: "13.0"}}}
  - {when: compute_capability >= 7.0, sure: true, spans: {cuda_toolkit: {least: "9.0"}, cuda_driver: {least: "9.0"}}}
  - {when: compute_capability >= 7.5, sure: true, spans: {cuda_toolkit: {least: "10.0"}, cuda_driver: {least: "10.0"}}}
  - {when: compute_capability >= 8.0, sure: true, spans: {cuda_toolkit: {least: "11.0"}, cuda_driver: {least: "11.0"}}}
  - {when: compute_capability >= 8.6, sure: true, spans: {cuda_toolkit: {least: "11.1"}, cuda_driver: {least: "11.1"}}}
  - {when: compute_capability >= 8.9, sure: true, spans: {cuda_toolkit: {least: "11.8"}, cuda_driver: {least: "11.8"}}}
  - {when: compute_capability >= 10.0, sure: true, spans: {cuda_toolkit: {least: "12.8"}, cuda_driver: {least: "12.8"}}}
  - when: compute_capability == 10.3 or compute_capability == 12.1
    sure: true
    spans: {cuda_toolkit: {least: "12.9"}, cuda_driver: {least: "12.9"}}
  - {when: compute_capability == 11.0, sure: true, spans: {cuda_toolkit: {least: "13.0"}, cuda_driver: {least: "13.0"}}}

# The GPUs of the instance types that CI files name, by number, whether on offer above or not. The sources are
# karpenter-aws, gcp-calculator and list-prices; Azure's sizes that are not on offer and the GB200 types are recalled.
# The names with `saas` are GitLab's hosted runners, and those with `gpu.nvidia` CircleCI's, as their makers list them.
instance_types:
  k80: {1: [p2.xlarge], 8: [p2.8xlarge], 16: [p2.16xlarge]}
  m60: {1: [g3s.xlarge, g3.4xlarge], 2: [g3.8xlarge], 4: [g3.16xlarge]}
  v100-sxm2-16: {1: [p3.2xlarge], 4: [p3.8xlarge], 8: [p3.16xlarge]}
  v100-sxm2-32: {8: [p3dn.24xlarge]}
  t4: {1: [g4dn.xlarge, g4dn.2xlarge, g4dn.4xlarge, g4dn.8xlarge, g4dn.16xlarge, Standard_NC4as_T4_v3,
    Standard_NC8as_T4_v3, Standard_NC16as_T4_v3, linux_4_core_gpu, windows_4_core_gpu, gpu.nvidia.medium,
    saas-linux-medium-amd64-gpu-standard], 2: [gpu.nvidia.small.multi], 4: [g4dn.12xlarge, Standard_NC64as_T4_v3,
    gpu.nvidia.medium.multi], 8: [g4dn.metal]}
  a10: {1: [Standard_NV36ads_A10_v5], 2: [Standard_NV72ads_A10_v5]}
  t4g: {1: [g5g.xlarge, g5g.2xlarge, g5g.4xlarge, g5g.8xlarge], 2: [g5g.16xlarge, g5g.metal]}
  a10g: {1: [g5.xlarge, g5.2xlarge, g5.4xlarge, g5.8xlarge, g5.16xlarge, gpu.nvidia.small.gen2],
    4: [g5.12xlarge, g5.24xlarge], 8: [g5.48xlarge]}
  a100-sxm-40: {1: [a2-highgpu-1g], 2: [a2-highgpu-2g], 4: [a2-highgpu-4g], 8: [a2-highgpu-8g, p4d.24xlarge,
    Standard_ND96asr_v4], 16: [a2-megagpu-16g]}
  a100-sxm-80: {1: [a2-ultragpu-1g], 2: [a2-ultragpu-2g], 4: [a2-ultragpu-4g], 8: [a2-ultragpu-8g, p4de.24xlarge,
    Standard_ND96amsr_A100_v4]}
  a100-pcie-80: {1: [Standard_NC24ads_A100_v4], 2: [Standard_NC48ads_A100_v4], 4: [Standard_NC96ads_A100_v4]}
  l4: {1: [g6.xlarge, g6.2xlarge, g6.4xlarge, g6.8xlarge, g6.16xlarge, gr6.4xlarge, gr6.8xlarge, g2-standard-4,
    g2-standard-8, g2-standard-12, g2-standard-16, g2-standard-32], 2: [g2-standard-24], 4: [g6.12xlarge, g6.24xlarge,
    g2-standard-48], 8: [g6.48xlarge, g2-standard-96]}
  l40s: {1: [g6e.xlarge, g6e.2xlarge, g6e.4xlarge, g6e.8xlarge, g6e.16xlarge], 4: [g6e.12xlarge, g6e.24xlarge],
    8: [g6e.48xlarge]}
  h100-sxm: {1: [p5.4xlarge, a3-highgpu-1g], 2: [a3-highgpu-2g], 4: [a3-highgpu-4g], 8: [p5.48xlarge, a3-highgpu-8g,
    a3-megagpu-8g, Standard_ND96isr_H100_v5]}
  h100-nvl: {1: [Standard_NC40ads_H100_v5], 2: [Standard_NC80adis_H100_v5]}
  h200-sxm: {8: [p5e.48xlarge, p5en.48xlarge, a3-ultragpu-8g, Standard_ND96isr_H200_v5]}
  b200: {8: [p6-b200.48xlarge, a4-highgpu-8g]}
  gb200: {4: [p6e-gb200.36xlarge, a4x-highgpu-4g, Standard_ND128isr_NDR_GB200_v6]}
  b300: {8: [p6-b300.48xlarge]}
  rtx-pro-4500-server: {1: [g7.2xlarge, g7.4xlarge, g7.8xlarge], 2: [g7.12xlarge], 4: [g7.24xlarge], 8: [g7.48xlarge]}
  rtx-pro-6000-server: {1: [g7e.2xlarge, g7e.4xlarge, g7e.8xlarge, g4-standard-48], 2: [g7e.12xlarge, g4-standard-96],
    4: [g7e.24xlarge, g4-standard-192], 8: [g7e.48xlarge, g4-standard-384]}
  v520: {1: [g4ad.xlarge, g4ad.2xlarge, g4ad.4xlarge], 2: [g4ad.8xlarge], 4: [g4ad.16xlarge]}
  mi300x: {8: [Standard_ND96isr_MI300X_v5]}
  gaudi1: {8: [dl1.24xlarge]}

# The CUDA version that each driver branch serves, and the first driver of the branch to ship with a toolkit.
drivers:
  - {branch: "450", cuda: "11.0", sources: [r450-notes]}
  - {branch: "460", cuda: "11.2", sources: [r460-notes]}
  - {branch: "470", cuda: "11.4", sources: [recalled], note: The last for Kepler}
  - {branch: "515", cuda: "11.7", linux: "515.43.04", sources: [cuda-notes]}
  - {branch: "520", cuda: "11.8", linux: "520.61.05", windows: "520.06", sources: [cuda-notes]}
  - {branch: "525", cuda: "12.0", linux: "525.60.13", windows: "527.41", sources: [cuda-notes],
      note: The least for any CUDA 12 build}
  - {branch: "530", cuda: "12.1", linux: "530.30.02", windows: "531.14", sources: [cuda-notes]}
  - {branch: "535", cuda: "12.2", linux: "535.54.03", windows: "536.25", kind: long-term, end_of_life: 2026-06,
      sources: [cuda-notes, drivers-615]}
  - {branch: "545", cuda: "12.3", linux: "545.23.06", windows: "545.84", sources: [cuda-notes]}
  - {branch: "550", cuda: "12.4", linux: "550.54.14", windows: "551.61", sources: [cuda-notes]}
  - {branch: "555", cuda: "12.5", linux: "555.42.02", windows: "555.85", sources: [cuda-notes]}
  - {branch: "560", cuda: "12.6", linux: "560.28.03", windows: "560.76", sources: [cuda-notes]}
  - {branch: "565", cuda: "12.7", sources: [recalled], note: There was no 12.7 toolkit}
  - {branch: "570", cuda: "12.8", linux: "570.26", windows: "570.65", sources: [cuda-notes, hgx-b200],
      note: The first for Blackwell; HGX B200 takes 570.133.20}
  - {branch: "575", cuda: "12.9", linux: "575.51.03", windows: "576.02", sources: [cuda-notes, arch-matrix]}
  - {branch: "580", cuda: "13.0", linux: "580.65.06", kind: long-term, end_of_life: 2028-06,
      sources: [cuda-notes, arch-matrix, drivers-620],
      note: The last for Maxwell to Volta; the least for any CUDA 13 build}
  - {branch: "590", cuda: "13.1", linux: "590.44.01", sources: [cuda-notes, exporter]}
  - {branch: "595", cuda: "13.2", kind: production, end_of_life: 2027-03,
      sources: [exporter, k8s-infra, drivers-620], note: Enough for PRM counters; sources differ on 590}
  - {branch: "610", cuda: "13.3", kind: new-feature, end_of_life: 2026-08, sources: [exporter, drivers-615]}
  - {branch: "615", cuda: "13.4", sources: [secondhand]}
  - {branch: "620", cuda: "13.5", kind: long-term, end_of_life: 2029-09, sources: [secondhand, drivers-620],
      note: A single second-hand report pairs it with 13.5}

# A plan proposes only versions that exist. Toolkits up to 13.1 are in NVIDIA's release notes; later ones follow the
# driver branches above. The Python list is recalled.
versions:
  cuda_toolkit: ["11.0", "11.1", "11.2", "11.3", "11.4", "11.5", "11.6", "11.7", "11.8", "12.0", "12.1", "12.2", "12.3",
    "12.4", "12.5", "12.6", "12.8", "12.9", "13.0", "13.1", "13.2", "13.3", "13.4", "13.5"]
  python: ["3.8", "3.9", "3.10", "3.11", "3.12", "3.13", "3.14", "3.15"]

# `owner/name@commit` is a GitHub repository. In an offer's `sources`, `machine` stands for its GPUs, CPUs and memory.
sources:
  admin-tools: NVIDIA/gpu-admin-tools@82422cc
  arch-matrix: https://docs.nvidia.com/datacenter/tesla/drivers/cuda-toolkit-driver-and-architecture-matrix.html
  aspire: microsoft/aspire@59d405ff5a
  azure-docs: MicrosoftDocs/azure-compute-docs@05e75b14 and @1dc6d3b8
  azure-gb200: https://learn.microsoft.com/de-de/azure/virtual-machines/sizes/gpu-accelerated/nd-gb200-v6-series
  azure-health: Azure/azurehpc-health-checks@0e0a1ac
  azure-nd-h100: https://glennklockwood.com/garden/nodes/azure-nd-h100-v5
  azure-nv-a10: https://github.com/MicrosoftDocs/azure-docs/blob/main/articles/virtual-machines/nva10v5-series.md
  cc-containers: https://docs.nvidia.com/confidential-computing/containers/supported-platforms
  cc-vms: https://docs.nvidia.com/confidential-computing/virtual-machines/supported-platforms.md
  cccl: NVIDIA/cccl@571f2fc3bc
  cuda-gpus: https://developer.nvidia.com/cuda-gpus
  cuda-legacy: https://developer.nvidia.com/cuda-legacy-gpus
  cuda-notes: https://docs.nvidia.com/cuda/cuda-toolkit-release-notes/index.html (13.1 edition)
  data-receipts: https://raw.githubusercontent.com/datareceipts/data-receipts/main/109-gpu-pricing/vendors.json
  drivers-615: https://docs.nvidia.com/datacenter/tesla/drivers/615/supported-drivers-and-cuda-toolkit-versions.html
  drivers-620: https://docs.nvidia.com/datacenter/tesla/drivers/620/supported-drivers-and-cuda-toolkit-versions.html
  dynamo: https://docs.nvidia.com/dynamo/dev/multimodal/video-decode-gpu-requirements.md
  ec2-gpus: https://gist.github.com/shashankprasanna/10ebe6dc1ba1d8d93db17da4e2cc890e
  ec2-info: vantage-sh/ec2instances.info@4ef36cd
  exporter: utkuozdemir/nvidia_gpu_exporter@e656cd8
  flashinfer: flashinfer-ai/flashinfer@fb28d7242
  g5-p2p: https://github.com/NVIDIA/TensorRT-LLM/issues/1034
  g6-p2p: https://github.com/llm-d-incubation/llm-d-infra/pull/181
  gb10-page: Hugging Face's hardware page for the GB10
  gcp-calculator: Cyclenerd/google-cloud-pricing-cost-calculator@dac31281
  gcp-gpus: Google's GPU comparison chart, as copied in the Hugging Face space Elfsong/gcp_allocator@3a1a5af
  github-docs: github/docs@051718f2
  github-hosted: github/docs, GitHub-hosted runners reference, on administrative privileges (commit not kept)
  github-runners: github/docs, larger runners reference (commit not kept)
  gpu-info: voidful/gpu-info-api@03a6b34
  gpuhunt: dstackai/gpuhunt@3584151
  hf-hardware: huggingface/huggingface.js@fe42e6801 (its table of hardware, with rounded prices)
  hgx-b200: https://github.com/NVIDIA/cloud-native-docs/pull/184
  k8s-infra: NVIDIA/k8s-test-infra@3b2b865d
  karpenter-aws: aws/karpenter-provider-aws@1d927085
  karpenter-azure: Azure/karpenter-provider-azure@352646f5
  kentino: https://kentino.com/no/pages/nvlink-and-nvswitch-when-it-matters-and-why-it-usually-doesnt-for-kentinos-lineup
  kernel-modules: NVIDIA/open-gpu-kernel-modules@df1c9a3de
  l40s-sheet: https://www.itcreations.com/nvidia-gpu/nvidia-l40s-gpu-accelerator
  lambda-api: inference-book/inference-plane@afeead0 (a recorded Lambda API reply)
  list-prices: withoutsurprise/data@3aec5f68 (providers' price pages, as read on 2026-11-13)
  maxine: https://docs.nvidia.com/nim/maxine/eye-contact/1.5.0/support-matrix.html
  mig-620: https://docs.nvidia.com/datacenter/tesla/mig-user-guide/620/deployment-considerations.html
  mig-guide: https://docs.nvidia.com/datacenter/tesla/mig-user-guide/610/supported-gpus.html
  modal-gpus: https://modal.com/docs/guide/gpu.md
  nvlink-page: https://www.nvidia.com/de-de/data-center/nvlink/
  nvml-h: nvml.h, in nvidia-nvml-dev 13.5.79
  nvswitch-guide: https://docs.nvidia.com/ai-enterprise/release-8/8.0/infra-software/vgpu/features/nvswitch.html
  orin-dla: https://github.com/ultralytics/ultralytics/issues/14999
  orin-sms: https://github.com/tmcdonell/cuda/issues/77
  p2p-patch: https://raw.githubusercontent.com/aikitoria/open-gpu-kernel-modules/461d638b7a91f73702001e343ec91b275a43ec35/README.md
  parallelcluster: aws/aws-parallelcluster-cookbook@f75d84c3
  puget-nvlink: https://www.pugetsystems.com/labs/articles/NVIDIA-NVLink-2021-Update-and-Compatibility-Chart-2074/
  r450-notes: https://docs.nvidia.com/datacenter/tesla/tesla-release-notes-450-51-05/index.html
  r460-notes: https://docs.nvidia.com/datacenter/tesla/tesla-release-notes-460-106-00
  rental-ledger: adriannutiu/gpu-rental-prices@0b036149 (providers' price pages, as read on 2026-10-01)
  rocm-specs: ROCm/ROCm@e396b4898
  skypilot-modal: skypilot-org/skypilot-catalog@9a846717
  skypilot-nebius: skypilot-org/skypilot-catalog@01f02515
  spark-rdma: https://forums.developer.nvidia.com/t/dgx-spark-gpudirect-rdma/348787/6
  spark-thor: https://forums.developer.nvidia.com/t/comparing-ai-performance-of-dgx-spark-to-jetson-thor/343159/7
  xformers: https://github.com/facebookresearch/xformers/pull/1278
