# The runners that you could get. docs/catalog.md explains every key.
#
# For your own prices, offers or usage, write an overlay (--overlay) and leave this file alone.
# Gathered on 2026-12-25 from the sources at the end; none of it was measured on a GPU.
# A name that is left out is unknown. Facts under `recalled` come from memory, and those under `secondhand` from other
# people's reports: they count, but a plan that rests on one says to try the machine first.
#
# Sections: pricing, providers, offers, gpus, rules, drivers, versions, sources.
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

# Time is rounded up to these units. GitHub's comes from its docs, and the rest are recalled.
providers:
  aws: {billing_seconds: 1, minimum_seconds: 60}
  azure: {billing_seconds: 60}
  gcp: {billing_seconds: 1, minimum_seconds: 60}
  github: {billing_seconds: 60}
  lambda: {billing_seconds: 60}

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
    recalled: [nvlink, nvswitch, p2p, infiniband]
    sources: {karpenter-aws: machine price as_of}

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
    recalled: [nvlink, nvswitch, p2p, infiniband]
    sources: {karpenter-aws: machine price as_of}

  - name: aws/p5en.48xlarge
    gpu: h200-sxm
    host: vm
    capabilities: {gpu_count: 8, os: linux, cpu_arch: x86_64, cpu_count: 192, host_memory_gb: 2048, nvlink: true,
      nvswitch: true, p2p: true, infiniband: false}
    hourly_price: 63.296
    as_of: 2026-07-20
    region: us-east-1
    recalled: [nvlink, nvswitch, p2p, infiniband]
    sources: {karpenter-aws: machine price as_of}

  - name: aws/p6-b200.48xlarge
    gpu: b200
    host: vm
    capabilities: {gpu_count: 8, os: linux, cpu_arch: x86_64, cpu_count: 192, host_memory_gb: 2048, nvlink: true,
      nvswitch: true, p2p: true, infiniband: false}
    hourly_price: 113.9328
    as_of: 2026-07-20
    region: us-east-1
    recalled: [nvlink, nvswitch, p2p, infiniband]
    sources: {karpenter-aws: machine price as_of}

  - name: aws/p6-b300.48xlarge
    gpu: b300
    host: vm
    capabilities: {gpu_count: 8, os: linux, cpu_arch: x86_64, cpu_count: 192, host_memory_gb: 4096, nvlink: true,
      nvswitch: true, p2p: true, infiniband: false}
    hourly_price: 142.416
    as_of: 2026-07-20
    region: us-east-1
    recalled: [nvlink, nvswitch, p2p, infiniband]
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
    region: eastus2
    note: Azure no longer grows this series.
    recalled: [gpu, cpu_arch]
    sources: {karpenter-azure: price as_of, aspire: gpu_count cpu_count host_memory_gb host}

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
    recalled: [gpu, cpu_arch, nvswitch]
    sources: {karpenter-azure: price as_of, azure-health: nvlink p2p, aspire: gpu_count cpu_count host_memory_gb host}

  - name: azure/Standard_NC40ads_H100_v5
    gpu: h100-nvl
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: x86_64, cpu_count: 40, host_memory_gb: 320}
    hourly_price: 6.98
    as_of: 2026-06-18
    region: eastus2
    recalled: [gpu, cpu_arch]
    sources: {karpenter-azure: price as_of, aspire: gpu_count cpu_count host_memory_gb host}

  - name: azure/Standard_NC80adis_H100_v5
    gpu: h100-nvl
    host: vm
    capabilities: {gpu_count: 2, os: linux, cpu_arch: x86_64, cpu_count: 80, host_memory_gb: 640, nvlink: true,
      nvswitch: false, p2p: true}
    hourly_price: 13.96
    as_of: 2026-06-18
    region: eastus2
    unconfirmed: {nvlink: inferred from the bandwidth that Azure's health check expects}
    recalled: [gpu, cpu_arch, nvswitch]
    sources: {karpenter-azure: price as_of, azure-health: nvlink p2p, aspire: gpu_count cpu_count host_memory_gb host}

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
    capabilities: {os: linux, cpu_arch: x86_64, cpu_count: 96, host_memory_gb: 1850, infiniband: true}
    hourly_price: 48
    as_of: 2026-06-18
    region: eastus2
    note: Eight AMD accelerators.
    recalled: [cpu_arch, infiniband]
    sources: {karpenter-azure: price as_of, aspire: gpu_count cpu_count host_memory_gb host gpu}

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
    unconfirmed: {nvlink: nobody has confirmed that this slice of a larger board keeps its links}
    recalled: [cpu_arch, nvlink, p2p]
    sources: {gcp-calculator: gpu gpu_count cpu_count host_memory_gb host price as_of}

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
    recalled: [host, nvlink, nvswitch, p2p]
    sources: {lambda-api: gpu gpu_count cpu_count host_memory_gb cpu_arch price as_of}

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
    capabilities: {gpu_count: 2, os: linux, cpu_arch: x86_64, cpu_count: 52, host_memory_gb: 450, nvlink: true,
      p2p: true}
    hourly_price: 8.38
    as_of: 2026-08-20
    unconfirmed: {nvlink: nobody has confirmed that this slice of a larger board keeps its links}
    recalled: [host, nvlink, p2p]
    sources: {lambda-api: gpu gpu_count cpu_count host_memory_gb cpu_arch price as_of}

  - name: lambda/gpu_4x_h100_sxm5
    gpu: h100-sxm
    host: vm
    capabilities: {gpu_count: 4, os: linux, cpu_arch: x86_64, cpu_count: 104, host_memory_gb: 900, nvlink: true,
      p2p: true}
    hourly_price: 16.36
    as_of: 2026-08-20
    unconfirmed: {nvlink: nobody has confirmed that this slice of a larger board keeps its links}
    recalled: [host, nvlink, p2p]
    sources: {lambda-api: gpu gpu_count cpu_count host_memory_gb cpu_arch price as_of}

  - name: lambda/gpu_8x_h100_sxm5
    gpu: h100-sxm
    host: vm
    capabilities: {gpu_count: 8, os: linux, cpu_arch: x86_64, cpu_count: 208, host_memory_gb: 1800, nvlink: true,
      nvswitch: true, p2p: true}
    hourly_price: 31.92
    as_of: 2026-08-20
    recalled: [host, nvlink, nvswitch, p2p]
    sources: {lambda-api: gpu gpu_count cpu_count host_memory_gb cpu_arch price as_of}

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
    capabilities: {gpu_count: 2, os: linux, cpu_arch: x86_64, cpu_count: 52, host_memory_gb: 720, nvlink: true,
      p2p: true}
    hourly_price: 13.78
    as_of: 2026-08-20
    unconfirmed: {nvlink: nobody has confirmed that this slice of a larger board keeps its links}
    recalled: [host, nvlink, p2p]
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

  # GitHub's hosted runners
  - name: github/linux_4_core_gpu
    gpu: t4
    host: vm
    capabilities: {gpu_count: 1, os: linux, cpu_arch: x86_64, cpu_count: 4, host_memory_gb: 28, root: false}
    locked: [cuda_driver, driver_version, driver_model, root, mig_enabled]
    hourly_price: 3.12
    as_of: 2026-01
    note: 0.052 a minute, for public repositories too. The price page is undated.
    recalled: [cpu_arch, as_of]
    sources: {github-docs: price cpu_count, github-runners: gpu gpu_count host_memory_gb host}

  - name: github/windows_4_core_gpu
    gpu: t4
    host: vm
    capabilities: {gpu_count: 1, os: windows, cpu_arch: x86_64, cpu_count: 4, host_memory_gb: 28, root: false}
    locked: [cuda_driver, driver_version, driver_model, root, mig_enabled]
    hourly_price: 6.12
    as_of: 2026-01
    note: 0.102 a minute, for public repositories too. The price page is undated.
    recalled: [cpu_arch, as_of]
    sources: {github-docs: price cpu_count, github-runners: gpu gpu_count host_memory_gb host}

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

  # No price was found for any data-centre card. These are ranked, and can be bought once an overlay quotes them.
  - name: nvidia/l4
    gpu: l4
    host: card

  - name: nvidia/a30
    gpu: a30
    host: card

# What each GPU is able to do in the right machine. `gpu_memory_gb` is the size as sold, `memory_mib` what the driver or
# the cloud reports. `vgpu` means that the 595 driver has profiles for it. Most SM counts come from core counts.
gpus:
  v100-pcie-32:
    capabilities: {gpu_model: V100, compute_capability: "7.0", gpu_memory_gb: 32, sm_count: 80, nvlink: false,
      p2p: true, mig: false, vgpu: true, ecc: true, fan: false, nvenc: true, nvdec: true, c2c: false, dla: false,
      confidential_compute: false, prm_counters: false}
    windows: true
    power_w: 250
    note: The 580 driver serves CUDA 13.0, but no CUDA 13 toolkit builds for this GPU.
    recalled: [nvlink, p2p, vgpu, ecc, fan, nvenc, nvdec, c2c, dla, windows]
    sources: {cuda-legacy: compute_capability, gpu-info: gpu_memory_gb sm_count power_w, arch-matrix: spans,
      mig-guide: mig, nvml-h: prm_counters, cc-vms: confidential_compute}

  v100-sxm2-16:
    capabilities: {gpu_model: V100, compute_capability: "7.0", gpu_memory_gb: 16, sm_count: 80, nvlink: true, p2p: true,
      mig: false, vgpu: true, ecc: true, fan: false, nvenc: true, nvdec: true, c2c: false, dla: false,
      confidential_compute: false, prm_counters: false}
    link: sxm
    windows: true
    power_w: 300
    note: The usual board links its eight GPUs directly, with no switch.
    recalled: [nvlink, p2p, vgpu, ecc, fan, nvenc, nvdec, c2c, dla, windows]
    sources: {cuda-legacy: compute_capability, gpu-info: gpu_memory_gb sm_count power_w, arch-matrix: spans,
      mig-guide: mig, nvml-h: prm_counters, cc-vms: confidential_compute}

  t4:
    capabilities: {gpu_model: T4, compute_capability: "7.5", gpu_memory_gb: 16, sm_count: 40, nvlink: false, p2p: true,
      mig: false, vgpu: true, ecc: true, fan: false, nvenc: true, nvdec: true, c2c: false, dla: false,
      confidential_compute: false, prm_counters: false}
    windows: true
    power_w: 70
    memory_mib: 15360
    note: Turing is the oldest generation left in CUDA 13.
    recalled: [nvlink, p2p, dla]
    sources: {gpuhunt: compute_capability, k8s-infra: memory_mib ecc fan c2c power_w, gpu-info: gpu_memory_gb sm_count,
      maxine: nvenc nvdec, arch-matrix: spans, kernel-modules: vgpu, github-docs: windows, mig-guide: mig,
      nvml-h: prm_counters, cc-vms: confidential_compute}

  t4g:
    capabilities: {gpu_model: T4G, compute_capability: "7.5", gpu_memory_gb: 16, sm_count: 40, nvlink: false,
      mig: false, ecc: true, fan: false, nvenc: true, nvdec: true, c2c: false, dla: false, confidential_compute: false,
      prm_counters: false, cpu_arch: aarch64}
    windows: false
    note: Found only in the Arm-based AWS g5g.
    recalled: [sm_count, nvlink, ecc, fan, nvenc, nvdec, c2c, dla, windows]
    sources: {ec2-info: compute_capability gpu_memory_gb, arch-matrix: spans, mig-guide: mig, nvml-h: prm_counters,
      cc-vms: confidential_compute}

  rtx-2080:
    capabilities: {gpu_model: RTX 2080, compute_capability: "7.5", gpu_memory_gb: 8, sm_count: 46, nvlink: true,
      p2p: true, mig: false, vgpu: false, ecc: false, fan: true, nvenc: true, nvdec: true, c2c: false, dla: false,
      confidential_compute: false, prm_counters: false}
    link: bridge
    windows: true
    power_w: 215
    note: P2P takes the NVLink bridge.
    recalled: [p2p, ecc, fan, nvenc, nvdec, c2c, dla]
    sources: {cccl: compute_capability windows, gpu-info: gpu_memory_gb sm_count power_w nvlink, arch-matrix: spans,
      kernel-modules: vgpu, mig-guide: mig, nvml-h: prm_counters, cc-vms: confidential_compute}

  a10:
    capabilities: {gpu_model: A10, compute_capability: "8.6", gpu_memory_gb: 24, sm_count: 72, nvlink: false, p2p: true,
      mig: false, vgpu: true, ecc: true, fan: false, nvenc: true, nvdec: true, c2c: false, dla: false,
      confidential_compute: false, prm_counters: false}
    windows: true
    power_w: 150
    note: The sm_86 target arrived in CUDA 11.1, after the rest of Ampere.
    recalled: [nvlink, p2p, ecc, fan, c2c, dla, spans, windows]
    sources: {cuda-gpus: compute_capability, gpu-info: gpu_memory_gb sm_count power_w, maxine: nvenc nvdec,
      arch-matrix: spans, kernel-modules: vgpu, mig-guide: mig, nvml-h: prm_counters, cc-vms: confidential_compute}

  a10g:
    capabilities: {gpu_model: A10G, compute_capability: "8.6", gpu_memory_gb: 24, sm_count: 80, nvlink: false,
      mig: false, vgpu: true, ecc: true, fan: false, nvenc: true, nvdec: true, c2c: false, dla: false,
      confidential_compute: false, prm_counters: false}
    windows: true
    power_w: 300
    memory_mib: 22888
    note: An AWS g5 part, different from the A10.
    recalled: [nvlink, ecc, fan, nvenc, nvdec, c2c, dla, power_w, spans, windows]
    secondhand: [sm_count]
    sources: {ec2-info: compute_capability gpu_memory_gb, karpenter-aws: memory_mib, arch-matrix: spans,
      kernel-modules: vgpu, mig-guide: mig, nvml-h: prm_counters, cc-vms: confidential_compute}

  a30:
    capabilities: {gpu_model: A30, compute_capability: "8.0", gpu_memory_gb: 24, sm_count: 56, nvlink: true, p2p: true,
      mig: true, vgpu: true, ecc: true, fan: false, nvenc: false, nvdec: true, c2c: false, dla: false,
      confidential_compute: false, prm_counters: false}
    link: bridge
    windows: true
    power_w: 165
    recalled: [nvlink, p2p, ecc, fan, nvenc, nvdec, c2c, dla, windows]
    sources: {mig-guide: mig, gpu-info: gpu_memory_gb sm_count power_w, arch-matrix: spans, kernel-modules: vgpu,
      nvml-h: prm_counters, cc-vms: confidential_compute}

  a100-pcie-40:
    capabilities: {gpu_model: A100, compute_capability: "8.0", gpu_memory_gb: 40, sm_count: 108, nvlink: true,
      p2p: true, mig: true, vgpu: true, ecc: true, fan: false, nvenc: false, nvdec: true, c2c: false, dla: false,
      confidential_compute: false, prm_counters: false}
    link: bridge
    windows: true
    power_w: 250
    recalled: [nvlink, p2p, ecc, fan, c2c, dla, windows]
    sources: {mig-guide: mig, gpu-info: gpu_memory_gb sm_count power_w, dynamo: nvenc nvdec, arch-matrix: spans,
      kernel-modules: vgpu, nvml-h: prm_counters, cc-vms: confidential_compute}

  a100-pcie-80:
    capabilities: {gpu_model: A100, compute_capability: "8.0", gpu_memory_gb: 80, sm_count: 108, nvlink: true,
      p2p: true, mig: true, vgpu: true, ecc: true, fan: false, nvenc: false, nvdec: true, c2c: false, dla: false,
      confidential_compute: false, prm_counters: false}
    link: bridge
    windows: true
    power_w: 300
    recalled: [ecc, fan, c2c, dla, power_w, windows]
    sources: {mig-guide: mig, gpu-info: gpu_memory_gb sm_count, azure-health: nvlink p2p, dynamo: nvenc nvdec,
      arch-matrix: spans, kernel-modules: vgpu, nvml-h: prm_counters, cc-vms: confidential_compute}

  a100-sxm-40:
    capabilities: {gpu_model: A100, compute_capability: "8.0", gpu_memory_gb: 40, sm_count: 108, nvlink: true,
      p2p: true, mig: true, vgpu: true, ecc: true, fan: false, nvenc: false, nvdec: true, c2c: false, dla: false,
      confidential_compute: false, prm_counters: false}
    link: switch
    power_w: 400
    memory_mib: 40960
    note: Boards of eight have a switch; boards of four link directly.
    recalled: [sm_count, dla]
    sources: {mig-guide: mig, k8s-infra: memory_mib ecc fan c2c power_w, nvswitch-guide: nvlink p2p,
      dynamo: nvenc nvdec, arch-matrix: spans, kernel-modules: vgpu, nvml-h: prm_counters, cc-vms: confidential_compute}

  a100-sxm-80:
    capabilities: {gpu_model: A100, compute_capability: "8.0", gpu_memory_gb: 80, sm_count: 108, nvlink: true,
      p2p: true, mig: true, vgpu: true, ecc: true, fan: false, nvenc: false, nvdec: true, c2c: false, dla: false,
      confidential_compute: false, prm_counters: false}
    link: switch
    power_w: 400
    memory_mib: 81920
    note: Only boards of eight have a switch.
    recalled: [sm_count, ecc, fan, c2c, dla, power_w]
    sources: {mig-guide: mig, karpenter-aws: memory_mib, nvswitch-guide: nvlink p2p, dynamo: nvenc nvdec,
      arch-matrix: spans, kernel-modules: vgpu, nvml-h: prm_counters, cc-vms: confidential_compute}

  rtx-a6000:
    capabilities: {gpu_model: RTX A6000, compute_capability: "8.6", gpu_memory_gb: 48, sm_count: 84, nvlink: true,
      p2p: true, mig: false, vgpu: true, ecc: true, fan: true, nvenc: true, nvdec: true, c2c: false, dla: false,
      confidential_compute: false, prm_counters: false}
    link: bridge
    windows: true
    power_w: 300
    note: From memory, it ships with ECC off, and hosts vGPU only with its display outputs disabled.
    recalled: [nvlink, p2p, ecc, fan, nvenc, nvdec, c2c, dla, spans, windows]
    sources: {cuda-gpus: compute_capability, gpu-info: gpu_memory_gb sm_count power_w, arch-matrix: spans,
      kernel-modules: vgpu, mig-guide: mig, nvml-h: prm_counters, cc-vms: confidential_compute}

  l4:
    capabilities: {gpu_model: L4, compute_capability: "8.9", gpu_memory_gb: 24, sm_count: 58, nvlink: false, p2p: true,
      mig: false, vgpu: true, ecc: true, fan: false, nvenc: true, nvdec: true, c2c: false, dla: false,
      confidential_compute: false, prm_counters: false}
    windows: true
    power_w: 72
    memory_mib: 22888
    recalled: [nvlink, p2p, ecc, fan, c2c, dla]
    sources: {cuda-gpus: compute_capability, gpu-info: gpu_memory_gb sm_count power_w, karpenter-aws: memory_mib,
      dynamo: nvenc nvdec, arch-matrix: spans, kernel-modules: vgpu, cccl: windows, mig-guide: mig,
      nvml-h: prm_counters, cc-vms: confidential_compute}

  l40s:
    capabilities: {gpu_model: L40S, compute_capability: "8.9", gpu_memory_gb: 48, sm_count: 142, nvlink: false,
      p2p: true, mig: false, vgpu: true, ecc: true, fan: false, nvenc: true, nvdec: true, c2c: false, dla: false,
      confidential_compute: false, prm_counters: false}
    windows: true
    power_w: 350
    memory_mib: 46068
    note: A test that asks the driver for 48 GiB finds 45.
    recalled: [nvlink, p2p, dla, windows]
    secondhand: [sm_count]
    sources: {cuda-gpus: compute_capability, gpuhunt: gpu_memory_gb, k8s-infra: memory_mib ecc fan c2c power_w,
      dynamo: nvenc nvdec, arch-matrix: spans, kernel-modules: vgpu, mig-guide: mig, nvml-h: prm_counters,
      cc-vms: confidential_compute}

  rtx-4090:
    capabilities: {gpu_model: RTX 4090, compute_capability: "8.9", gpu_memory_gb: 24, sm_count: 128, nvlink: false,
      p2p: false, mig: false, vgpu: false, fan: true, nvenc: true, nvdec: true, c2c: false, dla: false,
      confidential_compute: false, prm_counters: false}
    windows: true
    power_w: 450
    note: The stock driver refuses P2P.
    recalled: [nvlink, fan, c2c, dla, windows]
    sources: {cuda-gpus: compute_capability, gpu-info: gpu_memory_gb sm_count power_w, p2p-patch: p2p,
      maxine: nvenc nvdec, arch-matrix: spans, kernel-modules: vgpu, mig-guide: mig, nvml-h: prm_counters,
      cc-vms: confidential_compute}

  h100-pcie:
    capabilities: {gpu_model: H100, compute_capability: "9.0", gpu_memory_gb: 80, sm_count: 114, nvlink: true,
      p2p: true, mig: true, vgpu: true, ecc: true, fan: false, nvenc: false, nvdec: true, c2c: false, dla: false,
      confidential_compute: true, prm_counters: false}
    link: bridge
    windows: true
    power_w: 350
    note: CCCL runs an H100 under Windows, without saying which kind.
    recalled: [nvlink, p2p, ecc, fan, c2c, dla, windows]
    sources: {mig-guide: mig, gpu-info: gpu_memory_gb sm_count power_w, dynamo: nvenc nvdec,
      cc-containers: confidential_compute, arch-matrix: spans, kernel-modules: vgpu, nvml-h: prm_counters}

  h100-nvl:
    capabilities: {gpu_model: H100, compute_capability: "9.0", gpu_memory_gb: 94, sm_count: 132, nvlink: true,
      p2p: true, mig: true, vgpu: true, ecc: true, fan: false, nvenc: false, nvdec: true, c2c: false, dla: false,
      confidential_compute: true, prm_counters: false}
    link: bridge
    windows: true
    power_w: 400
    recalled: [sm_count, ecc, fan, c2c, dla, power_w, windows]
    sources: {mig-guide: mig, azure-health: nvlink p2p, dynamo: nvenc nvdec, cc-containers: confidential_compute,
      arch-matrix: spans, kernel-modules: vgpu, nvml-h: prm_counters}

  h100-sxm:
    capabilities: {gpu_model: H100, compute_capability: "9.0", gpu_memory_gb: 80, sm_count: 132, nvlink: true,
      p2p: true, mig: true, vgpu: true, ecc: true, fan: false, nvenc: false, nvdec: true, c2c: false, dla: false,
      confidential_compute: true, prm_counters: false}
    link: switch
    power_w: 700
    memory_mib: 81559
    note: Only boards of eight have a switch, and so multicast.
    recalled: [dla]
    sources: {mig-guide: mig, k8s-infra: memory_mib ecc fan c2c power_w, gpu-info: sm_count, nvswitch-guide: nvlink p2p,
      dynamo: nvenc nvdec, cc-containers: confidential_compute, arch-matrix: spans, kernel-modules: vgpu,
      nvml-h: prm_counters}

  h200-sxm:
    capabilities: {gpu_model: H200, compute_capability: "9.0", gpu_memory_gb: 141, sm_count: 132, nvlink: true,
      p2p: true, mig: true, vgpu: true, ecc: true, fan: false, nvenc: false, nvdec: true, c2c: false, dla: false,
      confidential_compute: true, prm_counters: false}
    link: switch
    power_w: 700
    note: Only boards of eight have a switch.
    recalled: [ecc, dla]
    sources: {mig-guide: mig, exporter: fan c2c power_w, gpu-info: sm_count, nvswitch-guide: nvlink p2p,
      dynamo: nvenc nvdec, cc-containers: confidential_compute, arch-matrix: spans, kernel-modules: vgpu,
      nvml-h: prm_counters}

  gh200:
    capabilities: {gpu_model: GH200, compute_capability: "9.0", gpu_memory_gb: 96, sm_count: 132, nvlink: false,
      mig: true, vgpu: true, ecc: true, fan: false, nvenc: false, nvdec: true, c2c: true, dla: false,
      confidential_compute: false, prm_counters: false, cpu_arch: aarch64}
    windows: false
    power_w: 1000
    spans: {cuda_toolkit: {least: "12.2"}, cuda_driver: {least: "12.2"}}
    varies: [gpu_memory_gb, nvlink]
    note: The single module with 96 GB (another has 144). The power figure includes the CPU.
    recalled: [sm_count, nvlink, ecc, fan, nvenc, nvdec, dla, confidential_compute, power_w, spans, windows]
    sources: {mig-guide: mig, admin-tools: c2c, arch-matrix: spans, kernel-modules: vgpu, nvml-h: prm_counters}

  b200:
    capabilities: {gpu_model: B200, compute_capability: "10.0", gpu_memory_gb: 180, sm_count: 148, nvlink: true,
      p2p: true, mig: true, vgpu: true, ecc: true, fan: false, nvenc: false, nvdec: true, c2c: false, dla: false,
      confidential_compute: true, prm_counters: true}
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
    capabilities: {gpu_model: B300, compute_capability: "10.3", gpu_memory_gb: 270, sm_count: 148, nvlink: true,
      p2p: true, mig: true, vgpu: true, ecc: true, fan: false, nvenc: false, nvdec: true, c2c: false, dla: false,
      confidential_compute: true, prm_counters: true}
    link: switch
    windows: false
    power_w: 1100
    memory_mib: 275040
    varies: [gpu_memory_gb]
    note: Marketed as 288 GB.
    recalled: [ecc, fan, nvenc, nvdec, c2c, dla, power_w, spans, windows]
    secondhand: [sm_count]
    sources: {cuda-gpus: compute_capability, gpuhunt: gpu_memory_gb, karpenter-aws: memory_mib,
      nvswitch-guide: nvlink p2p, mig-620: mig spans, cc-containers: confidential_compute, kernel-modules: vgpu,
      nvml-h: prm_counters}

  gb200:
    capabilities: {gpu_model: GB200, compute_capability: "10.0", gpu_memory_gb: 186, sm_count: 152, nvlink: true,
      p2p: true, mig: true, vgpu: true, ecc: true, fan: false, nvenc: false, nvdec: true, c2c: true, dla: false,
      prm_counters: true, cpu_arch: aarch64}
    link: switch
    windows: false
    power_w: 1200
    memory_mib: 189471
    note: Figures are for one of the four GPUs in a node. NVLink between machines takes two nodes of a rack.
    recalled: [dla, windows]
    sources: {mig-guide: mig, k8s-infra: memory_mib ecc fan c2c power_w, flashinfer: sm_count, azure-gb200: nvlink p2p,
      dynamo: nvenc nvdec, arch-matrix: spans, kernel-modules: vgpu, nvml-h: prm_counters}

  gb300:
    capabilities: {gpu_model: GB300, compute_capability: "10.3", gpu_memory_gb: 279, sm_count: 152, nvlink: true,
      p2p: true, mig: true, ecc: true, fan: false, nvenc: false, nvdec: true, c2c: true, dla: false, prm_counters: true,
      cpu_arch: aarch64}
    link: switch
    windows: false
    power_w: 1400
    memory_mib: 284208
    varies: [gpu_memory_gb]
    note: Figures are for one of the four GPUs in a node. The 595 driver lists no vGPU profile for it.
    recalled: [gpu_memory_gb, p2p, nvenc, nvdec, dla, spans, windows]
    secondhand: [sm_count]
    sources: {cuda-gpus: compute_capability, k8s-infra: memory_mib ecc fan c2c power_w mig nvlink, nvml-h: prm_counters}

  rtx-5090:
    capabilities: {gpu_model: RTX 5090, compute_capability: "12.0", gpu_memory_gb: 32, sm_count: 170, nvlink: false,
      p2p: false, mig: false, vgpu: false, ecc: false, fan: true, nvenc: true, nvdec: true, c2c: false, dla: false,
      confidential_compute: false}
    windows: true
    power_w: 575
    note: The stock driver refuses P2P.
    recalled: [nvlink, ecc, fan, c2c, dla, confidential_compute, windows]
    sources: {cuda-gpus: compute_capability, gpu-info: gpu_memory_gb sm_count power_w, p2p-patch: p2p,
      maxine: nvenc nvdec, arch-matrix: spans, kernel-modules: vgpu, mig-guide: mig}

  rtx-pro-4500-server:
    capabilities: {gpu_model: RTX PRO 4500, compute_capability: "12.0", gpu_memory_gb: 32, sm_count: 82, nvlink: false,
      mig: true, ecc: true, fan: false, nvenc: true, nvdec: true, c2c: false, dla: false}
    windows: true
    memory_mib: 32768
    varies: [fan, ecc, mig]
    note: NVIDIA's MIG list does not say which edition it means.
    recalled: [sm_count, nvlink, mig, ecc, fan, c2c, dla, windows]
    sources: {ec2-info: compute_capability gpu_memory_gb, karpenter-aws: memory_mib, maxine: nvenc nvdec,
      arch-matrix: spans}

  rtx-pro-6000-server:
    capabilities: {gpu_model: RTX PRO 6000, compute_capability: "12.0", gpu_memory_gb: 96, sm_count: 188, nvlink: false,
      p2p: true, mig: true, vgpu: true, ecc: true, fan: false, nvenc: true, nvdec: true, c2c: false, dla: false,
      confidential_compute: true}
    windows: true
    power_w: 600
    memory_mib: 98304
    note: MIG takes driver 575 or newer.
    recalled: [sm_count, nvlink, p2p, ecc, fan, c2c, dla, power_w, windows]
    sources: {mig-guide: mig, karpenter-aws: memory_mib, maxine: nvenc nvdec, cc-containers: confidential_compute,
      arch-matrix: spans, kernel-modules: vgpu}

  rtx-pro-6000-ws:
    capabilities: {gpu_model: RTX PRO 6000, compute_capability: "12.0", gpu_memory_gb: 96, sm_count: 188, nvlink: false,
      p2p: true, mig: true, vgpu: false, ecc: true, fan: true, nvenc: true, nvdec: true, c2c: false, dla: false,
      confidential_compute: false}
    windows: true
    power_w: 600
    note: The Workstation Edition (Max-Q is 300 W). MIG takes driver 575 and, from memory, a change of display mode.
    recalled: [nvlink, p2p, ecc, fan, c2c, dla, confidential_compute, windows]
    sources: {mig-guide: mig, gpu-info: gpu_memory_gb sm_count power_w, maxine: nvenc nvdec, arch-matrix: spans,
      kernel-modules: vgpu}

  gb10:
    capabilities: {gpu_model: GB10, compute_capability: "12.1", gpu_memory_gb: 128, sm_count: 48, nvlink: false,
      p2p: false, mig: false, vgpu: false, ecc: false, fan: false, nvenc: true, nvdec: true, c2c: true, dla: false,
      confidential_compute: false, cpu_arch: aarch64, gpudirect_rdma: false}
    windows: false
    power_w: 140
    note: The DGX Spark's chip. CPU and GPU share the memory.
    recalled: [nvlink, p2p, ecc, fan, c2c, dla, confidential_compute, spans, windows]
    secondhand: [sm_count]
    sources: {cuda-gpus: compute_capability, gb10-page: gpu_memory_gb power_w, spark-thor: nvenc nvdec,
      kernel-modules: vgpu, mig-guide: mig, spark-rdma: gpudirect_rdma}

  jetson-agx-orin-64:
    capabilities: {gpu_model: Orin, compute_capability: "8.7", gpu_memory_gb: 64, sm_count: 16, nvlink: false,
      p2p: false, mig: false, vgpu: false, ecc: false, fan: false, nvenc: true, nvdec: true, c2c: false, dla: true,
      confidential_compute: false, prm_counters: false, cpu_arch: aarch64}
    windows: false
    power_w: 60
    spans: {cuda_toolkit: {least: "11.4"}, cuda_driver: {least: "11.4"}}
    varies: [gpu_memory_gb, sm_count, dla, nvenc]
    note: CPU and GPU share the memory. JetPack sets the driver. A low power mode hides SMs.
    recalled: [gpu_memory_gb, nvlink, p2p, vgpu, ecc, fan, nvenc, nvdec, c2c, power_w, spans, windows]
    sources: {cuda-gpus: compute_capability, orin-sms: sm_count, orin-dla: dla, mig-guide: mig, nvml-h: prm_counters,
      cc-vms: confidential_compute}

  jetson-agx-thor:
    capabilities: {gpu_model: Thor, compute_capability: "11.0", gpu_memory_gb: 128, sm_count: 20, nvlink: false,
      p2p: false, mig: true, vgpu: false, fan: false, nvenc: true, nvdec: true, c2c: false, dla: false,
      confidential_compute: false, cpu_arch: aarch64}
    windows: false
    power_w: 130
    varies: [gpu_memory_gb, sm_count]
    note: CPU and GPU share the memory. CUDA 12 called it 10.1. MIG takes JetPack 7.2.
    recalled: [gpu_memory_gb, nvlink, p2p, vgpu, fan, c2c, confidential_compute, power_w, spans, windows]
    secondhand: [sm_count, dla]
    sources: {cuda-gpus: compute_capability, spark-thor: nvenc nvdec, xformers: spans, mig-guide: mig}

  mi300x:
    capabilities: {gpu_model: MI300X, gpu_memory_gb: 192, gpu_count: 0, accelerator.rocm: true}
    windows: false
    power_w: 750
    note: AMD's gfx942, with 304 compute units.
    recalled: [power_w, windows]
    sources: {gpuhunt: gpu_memory_gb}

# What follows from the facts above. An entry's own word always stands; then the first rule to give a name a value wins;
# then the GPU model. A `sure` rule is beyond doubt, so it also holds for runners and for offers that name no `gpu`.
# The CUDA limits come from the `spans` sources of the models above; the other rules are recalled from NVIDIA's manuals.
rules:
  # The kind of machine
  - hosts: [card]
    note: The host that a bare card is assumed to go in.
    capabilities: {os: linux, cpu_arch: x86_64, cpu_count: 16, host_memory_gb: 64, numa: false, infiniband: false}
    options: {os: [linux, windows], wsl: [false, true]}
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
  drivers-615: https://docs.nvidia.com/datacenter/tesla/drivers/615/supported-drivers-and-cuda-toolkit-versions.html
  drivers-620: https://docs.nvidia.com/datacenter/tesla/drivers/620/supported-drivers-and-cuda-toolkit-versions.html
  dynamo: https://docs.nvidia.com/dynamo/dev/multimodal/video-decode-gpu-requirements.md
  ec2-info: vantage-sh/ec2instances.info@4ef36cd
  exporter: utkuozdemir/nvidia_gpu_exporter@e656cd8
  flashinfer: flashinfer-ai/flashinfer@fb28d7242
  g5-p2p: https://github.com/NVIDIA/TensorRT-LLM/issues/1034
  g6-p2p: https://github.com/llm-d-incubation/llm-d-infra/pull/181
  gb10-page: Hugging Face's hardware page for the GB10
  gcp-calculator: Cyclenerd/google-cloud-pricing-cost-calculator@dac31281
  github-docs: github/docs@051718f2
  github-runners: github/docs, larger runners reference (commit not kept)
  gpu-info: voidful/gpu-info-api@03a6b34
  gpuhunt: dstackai/gpuhunt@3584151
  hgx-b200: https://github.com/NVIDIA/cloud-native-docs/pull/184
  k8s-infra: NVIDIA/k8s-test-infra@3b2b865d
  karpenter-aws: aws/karpenter-provider-aws@1d927085
  karpenter-azure: Azure/karpenter-provider-azure@352646f5
  kernel-modules: NVIDIA/open-gpu-kernel-modules@df1c9a3de
  lambda-api: inference-book/inference-plane@afeead0 (a recorded Lambda API reply)
  maxine: https://docs.nvidia.com/nim/maxine/eye-contact/1.5.0/support-matrix.html
  mig-620: https://docs.nvidia.com/datacenter/tesla/mig-user-guide/620/deployment-considerations.html
  mig-guide: https://docs.nvidia.com/datacenter/tesla/mig-user-guide/610/supported-gpus.html
  nvml-h: nvml.h, in nvidia-nvml-dev 13.5.79
  nvswitch-guide: https://docs.nvidia.com/ai-enterprise/release-8/8.0/infra-software/vgpu/features/nvswitch.html
  orin-dla: https://github.com/ultralytics/ultralytics/issues/14999
  orin-sms: https://github.com/tmcdonell/cuda/issues/77
  p2p-patch: https://raw.githubusercontent.com/aikitoria/open-gpu-kernel-modules/461d638b7a91f73702001e343ec91b275a43ec35/README.md
  r450-notes: https://docs.nvidia.com/datacenter/tesla/tesla-release-notes-450-51-05/index.html
  r460-notes: https://docs.nvidia.com/datacenter/tesla/tesla-release-notes-460-106-00
  spark-rdma: https://forums.developer.nvidia.com/t/dgx-spark-gpudirect-rdma/348787/6
  spark-thor: https://forums.developer.nvidia.com/t/comparing-ai-performance-of-dgx-spark-to-jetson-thor/343159/7
  xformers: https://github.com/facebookresearch/xformers/pull/1278
