#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <string>

#include "tools/study/trial.h"

namespace hcclsim {

// The trials that one program has finished, kept in a folder. Each process appends to a file of its own, so
// machines can share the folder. A record that was cut short or damaged counts as missing.
class Journal {
 public:
  // Makes the folder, and removes other programs' records from it; with `fresh`, all records. Throws
  // InputError.
  Journal(std::filesystem::path folder, bool fresh);

  const std::filesystem::path& folder() const { return folder_; }
  uint64_t program() const { return program_; }

  // Takes in what is in the folder now.
  void Load();
  // Nothing if a file that the trial read has changed since.
  std::optional<Trial> Find(uint64_t key);
  // It is with the operating system when this returns. Throws InputError.
  void Add(uint64_t key, const Trial& trial);

 private:
  bool IsOurs(const std::filesystem::path& file) const;
  bool IsCurrent(const TrialInput& input);

  std::filesystem::path folder_;
  uint64_t program_;
  std::multimap<uint64_t, std::string> records_;
  std::map<std::string, std::optional<uint64_t>> file_hashes_;
  std::ofstream file_;
};

// A number that no other process picks, to name files by. No result may depend on it.
uint64_t UniqueNumber();

}  // namespace hcclsim
