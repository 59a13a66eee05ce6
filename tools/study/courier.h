#pragma once

#include <string>
#include <type_traits>
#include <vector>

#include "sim/message.h"
#include "tools/check/survey.h"
#include "tools/study/trial.h"

namespace hcclsim {

// Moves values into a message or out of it, so that each structure's fields are listed once.
struct Courier {
  sim::Message message;
  bool packs = false;

  template <typename... Values>
  void operator()(Values&... values) {
    (Carry(values), ...);
  }

  template <typename Value>
    requires std::is_trivially_copyable_v<Value>
  void Carry(Value& value) {
    if (packs) {
      message.Put(value);
    } else {
      value = message.Take<Value>();
    }
  }
  void Carry(std::string& text) {
    if (packs) {
      message.PutText(text);
    } else {
      text = message.TakeText();
    }
  }
  template <typename Item>
  void Carry(std::vector<Item>& items) {
    size_t size = items.size();
    Carry(size);
    items.resize(size);
    for (Item& item : items) Carry(item);
  }

  void Carry(TrialInput& input) { (*this)(input.path, input.hash); }
  void Carry(Failure& error) { (*this)(error.kind, error.code, error.message, error.ranks); }
  void Carry(Trust& trust) { (*this)(trust.is_textbook, trust.reasons, trust.basis, trust.note); }
  void Carry(OpResult& op) {
    (*this)(op.op, op.name, op.group, op.repeat, op.bytes, op.algorithm, op.start, op.time,
            op.algorithm_bandwidth, op.bus_bandwidth);
  }
  void Carry(Result& result) {
    (*this)(result.name, result.chip, result.ranks, result.time, result.transfers, result.tasks,
            result.digest, result.ops, result.variables_without_effect, result.errors, result.has_expectation,
            result.passed, result.trust);
  }
  void Carry(SurveyTrial& trial) {
    (*this)(trial.calls, trial.tasks, trial.transfers, trial.is_reproducible, trial.refusal, trial.failures);
  }
  void Carry(Trial& trial) {
    (*this)(trial.status, trial.complaint, trial.result, trial.switches, trial.ports, trial.warnings,
            trial.inputs);
  }
};

}  // namespace hcclsim
