# The textbook machine, for comparing with formulas and other simulators: only moving bytes takes time.
format: 1
name: ideal
family: ideal
devices_per_server: 1
max_devices_per_server: 1024
switch: {type: HCCS_SW, bandwidth: 25GB/s, latency: 1us}
nic: {type: ROCE, bandwidth: 25GB/s, latency: 1us}
device: {instant_notifies: true}
