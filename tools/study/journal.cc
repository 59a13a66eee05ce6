#include "tools/study/journal.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

#include "sim/random.h"
#include "tools/study/fingerprint.h"

namespace hcclsim {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kExtension = ".hcclsim-points";

struct RecordHeader {
  uint64_t key = 0;
  uint64_t size = 0;
  uint64_t checksum = 0;
};

uint64_t Checksum(uint64_t key, std::string_view body) { return sim::HashPair(key, HashText(body)); }

[[noreturn]] void Refuse(const fs::path& folder, std::error_code error = {errno, std::generic_category()}) {
  throw InputError(fmt::format("{}: cannot keep the finished points: {}; name another folder with --state",
                               folder.string(), error.message()));
}

}  // namespace

uint64_t UniqueNumber() {
  std::random_device source;
  return sim::HashPair(source(), source());
}

Journal::Journal(fs::path folder, bool fresh) : folder_(std::move(folder)), program_(HashProgram()) {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) Refuse(folder_, error);
  if (access(folder_.c_str(), R_OK | W_OK | X_OK) != 0) Refuse(folder_);
  for (const fs::path& file : fs::directory_iterator(folder_)) {
    if (file.extension() == kExtension && (fresh || !IsOurs(file))) fs::remove(file, error);
  }
}

bool Journal::IsOurs(const fs::path& file) const {
  return file.extension() == kExtension &&
         file.filename().string().starts_with(fmt::format("{:016x}", program_));
}

void Journal::Load() {
  records_.clear();
  file_hashes_.clear();
  for (const fs::path& path : fs::directory_iterator(folder_)) {
    std::error_code gone;
    const uintmax_t size = fs::file_size(path, gone);
    if (gone || !IsOurs(path)) continue;
    std::ifstream file(path, std::ios::binary);
    for (RecordHeader header;
         file.read(reinterpret_cast<char*>(&header), sizeof(header)) && header.size < size;) {
      std::string body(header.size, '\0');
      file.read(body.data(), static_cast<std::streamsize>(body.size()));
      if (file && header.checksum == Checksum(header.key, body))
        records_.emplace(header.key, std::move(body));
    }
  }
}

bool Journal::IsCurrent(const TrialInput& input) {
  const auto [entry, is_new] = file_hashes_.try_emplace(input.path);
  if (is_new) entry->second = HashFile(input.path);
  return entry->second == input.hash;
}

std::optional<Trial> Journal::Find(uint64_t key) {
  for (auto [record, end] = records_.equal_range(key); record != end; ++record) {
    Trial trial = UnpackTrial(sim::Message(record->second));
    if (std::ranges::all_of(trial.inputs, [&](const TrialInput& input) { return IsCurrent(input); }))
      return trial;
  }
  return std::nullopt;
}

void Journal::Add(uint64_t key, const Trial& trial) {
  if (!file_.is_open()) {
    file_.open(folder_ / fmt::format("{:016x}-{:016x}{}", program_, UniqueNumber(), kExtension),
               std::ios::binary);
  }
  const std::string body = Pack(trial).bytes();
  file_ << sim::Message().Put(RecordHeader{key, body.size(), Checksum(key, body)}).bytes() + body;
  if (!file_.flush()) Refuse(folder_);
}

}  // namespace hcclsim
