# Does the backward pass hide the gradient all-reduces that run beside it?
#
# Not quite. The first bucket is ready after 5 ms, and four take 4 x 14 x (2 us + 8 MiB / 25 GB/s), which
# ends 3.9 ms after the compute.
name: overlap
chip: ideal
servers: 8
workload:
  - {name: backward, op: compute, time: 20ms}
  - {name: first bucket, op: compute, time: 5ms, stream: gradients}
  - {name: buckets, op: all_reduce, bytes: 64MiB, dtype: bf16, repeat: 4, stream: gradients}
expect: {time: 23902.482us, within: 0.01%}
