#pragma once

#include <cstdint>
#include <vector>

#include "hccl_core/collective/rendezvous.h"
#include "hccl_core/collective/strand.h"
#include "hccl_core/communicator/link.h"
#include "hccl_core/instruction/ins_value.h"

namespace hccl {

// One rank's side of one step: its transfers with any number of peers, and the local work around them.
class Exchange {
 public:
  // This rank reads or writes the peer's memory; `type` is READ, WRITE or one of their reducing forms.
  void Move(const Link& link, InstructionType type, Copy copy) {
    Peer& peer = PeerAt(link);
    peer.moves = true;
    if (copy.size == 0) return;
    if (peer.last != kNone) {
      Transfer& last = transfers_[peer.last];
      if (last.type == type && last.copy.source + last.copy.size == copy.source &&
          last.copy.target + last.copy.size == copy.target) {
        last.copy.size += copy.size;
        return;
      }
    }
    const auto index = static_cast<uint32_t>(transfers_.size());
    (peer.last == kNone ? peer.first : transfers_[peer.last].next) = index;
    peer.last = index;
    transfers_.emplace_back() = {copy, kNone, type};
  }
  // The peer reads or writes this rank's memory.
  void Serve(const Link& link) { PeerAt(link).serves = true; }

  // Local copies on the peer's queue, before its handshake and after it.
  void CopyBefore(const Link& link, Copy copy) { before_.push_back({copy, PlaceOf(link)}); }
  void CopyAfter(const Link& link, Copy copy) { after_.push_back({copy, PlaceOf(link)}); }
  // A local copy on a queue of its own, while the transfers run.
  void CopyBeside(Copy copy) { beside_.push_back(copy); }
  // Local work on the leader, once all else is over.
  void Finally(const InsValue& ins) { finally_.push_back(ins); }

  // Emits all that was added, and forgets it. Without `acknowledge`, an RDMA source may still be in use
  // afterwards.
  void Emit(Strand& strand, Reduction reduction, bool acknowledge = true);

 private:
  static constexpr uint32_t kNone = 0xFFFFFFFF;

  struct Peer {
    const Link* link = nullptr;
    TaskQueue* queue = nullptr;
    uint32_t first = kNone;
    uint32_t last = kNone;
    bool moves = false;
    bool serves = false;
  };
  struct Transfer {
    Copy copy;
    uint32_t next = kNone;
    InstructionType type = InstructionType::WRITE;
  };
  struct PeerCopy {
    Copy copy;
    uint32_t peer;
  };

  uint32_t PlaceOf(const Link& link) {
    if (link.place_in_step >= peers_.size() || peers_[link.place_in_step].link != &link) {
      link.place_in_step = static_cast<uint32_t>(peers_.size());
      peers_.emplace_back().link = &link;
    }
    return link.place_in_step;
  }
  Peer& PeerAt(const Link& link) { return peers_[PlaceOf(link)]; }

  uint32_t AssignLanes(Strand& strand);
  void EmitHandshakes(const Interpreter& interpreter, Reduction reduction, bool acknowledge) const;
  void EmitTransfers(const Rendezvous& rendezvous, uint32_t first, Reduction reduction) const;

  std::vector<Peer> peers_;
  std::vector<Transfer> transfers_;
  std::vector<PeerCopy> before_;
  std::vector<PeerCopy> after_;
  std::vector<Copy> beside_;
  std::vector<InsValue> finally_;
};

}  // namespace hccl
