# Rank 0 saves a checkpoint while the others go on to the next step. Does the job survive?
#
# No: they would wait 400 s, and HCCL gives up after 300.
name: checkpoint-timeout
chip: a2
servers: 1
env: {HCCL_EXEC_TIMEOUT: 300}
workload:
  - {name: checkpoint, op: compute, ranks: 0, time: 400s}
  - {op: all_reduce, bytes: 64MiB}
expect: {error: EI0002}
