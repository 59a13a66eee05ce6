#pragma once

#include <memory>

#include "hccl_core/platform/dispatcher.h"
#include "hccl_core/types/data_slice.h"

namespace hccl {

// Device memory that is freed with its last copy. The dispatcher must outlive it.
class DeviceMem {
 public:
  DeviceMem() = default;

  static DeviceMem alloc(Dispatcher& dispatcher, Bytes size) {
    DeviceMem memory;
    memory.buffer_ = {new DataBuffer(dispatcher.Allocate(size), size),
                      [&dispatcher](const DataBuffer* buffer) {
                        dispatcher.Free(buffer->GetAddr());
                        delete buffer;
                      }};
    return memory;
  }

  DataBuffer buffer() const { return buffer_ ? *buffer_ : DataBuffer(); }
  Address ptr() const { return buffer().GetAddr(); }
  Bytes size() const { return buffer().GetSize(); }

 private:
  std::shared_ptr<const DataBuffer> buffer_;
};

}  // namespace hccl
