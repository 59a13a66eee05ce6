#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "hccl_core/instruction/cursor.h"
#include "hccl_core/instruction/instruction.h"
#include "hccl_core/types/data_slice.h"

// Instructions that move several ranges of bytes over one link. An empty one cannot be lowered.
namespace hccl {

class Batch : public LinkInstruction {
 public:
  size_t Size() const { return items_.size(); }
  Cursor<std::unique_ptr<Instruction>> Iter() const { return Cursor(items_); }

  void Lower(const Lowering& lowering) const final;

 protected:
  using LinkInstruction::LinkInstruction;

  // Throws NotSupportException unless `item` is `plain` or `reducing`.
  void Push(std::unique_ptr<Instruction> item, InstructionType plain, InstructionType reducing);
  std::string DescribeOperands() const final;

 private:
  std::vector<std::unique_ptr<Instruction>> items_;
};

class InsBatchRead final : public Batch {
 public:
  InsBatchRead(RankId remote_rank, const LinkData& link)
      : Batch(InstructionType::BATCH_READ, remote_rank, link) {}

  void PushReadIns(std::unique_ptr<Instruction> read) {
    Push(std::move(read), InstructionType::READ, InstructionType::READ_REDUCE);
  }
};

class InsBatchWrite final : public Batch {
 public:
  InsBatchWrite(RankId remote_rank, const LinkData& link)
      : Batch(InstructionType::BATCH_WRITE, remote_rank, link) {}

  void PushWriteIns(std::unique_ptr<Instruction> write) {
    Push(std::move(write), InstructionType::WRITE, InstructionType::WRITE_REDUCE);
  }
};

// Registered local memory.
class RmaBufSliceLite : public DataBuffer {
 public:
  RmaBufSliceLite(Address address, Bytes size, uint32_t lkey, uint32_t token_id)
      : DataBuffer(address, size), lkey_(lkey), token_id_(token_id) {}

  uint32_t GetLkey() const { return lkey_; }
  uint32_t GetTokenId() const { return token_id_; }

 private:
  uint32_t lkey_;
  uint32_t token_id_;
};

// Registered memory of a peer. Access is checked by range, against the buffers that the peer shares.
class RmtRmaBufSliceLite : public DataBuffer {
 public:
  RmtRmaBufSliceLite(Address address, Bytes size, uint32_t rkey, uint32_t token_id, uint32_t token_value,
                     uint32_t notify_id)
      : DataBuffer(address, size),
        rkey_(rkey),
        token_id_(token_id),
        token_value_(token_value),
        notify_id_(notify_id) {}

  uint32_t GetRkey() const { return rkey_; }
  uint32_t GetTokenId() const { return token_id_; }
  uint32_t GetTokenValue() const { return token_value_; }
  uint32_t GetNotifyId() const { return notify_id_; }

 private:
  uint32_t rkey_;
  uint32_t token_id_;
  uint32_t token_value_;
  uint32_t notify_id_;
};

// Pairs the two lists by position. The peer takes no part.
class OneSidedBatch : public LinkInstruction {
 public:
  const std::vector<RmaBufSliceLite>& GetLocalSlice() const { return local_; }
  const std::vector<RmtRmaBufSliceLite>& GetRemoteSlice() const { return remote_; }

  void Lower(const Lowering& lowering) const final;

 protected:
  OneSidedBatch(InstructionType type, RankId remote_rank, const LinkData& link,
                std::vector<RmaBufSliceLite> local, std::vector<RmtRmaBufSliceLite> remote)
      : LinkInstruction(type, remote_rank, link), local_(std::move(local)), remote_(std::move(remote)) {}

  std::string DescribeOperands() const final;

 private:
  std::vector<RmaBufSliceLite> local_;
  std::vector<RmtRmaBufSliceLite> remote_;
};

template <InstructionType kType>
class OneSidedBatchOf final : public OneSidedBatch {
 public:
  OneSidedBatchOf(RankId remote_rank, const LinkData& link, std::vector<RmaBufSliceLite> local,
                  std::vector<RmtRmaBufSliceLite> remote)
      : OneSidedBatch(kType, remote_rank, link, std::move(local), std::move(remote)) {}
};

using InsBatchOneSidedRead = OneSidedBatchOf<InstructionType::BATCH_ONE_SIDED_READ>;
using InsBatchOneSidedWrite = OneSidedBatchOf<InstructionType::BATCH_ONE_SIDED_WRITE>;

}  // namespace hccl
