#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tools/scenario/field.h"

namespace hcclsim {

// Hashes that tell whether a stored result still stands. They compare within one build of the program only.

uint64_t HashText(std::string_view text);
// Of what ReadTextFile gives. Nothing if it is not a regular file that can be read.
std::optional<uint64_t> HashFile(const std::string& path);
// Of the values, and of the folders that file names among them would be relative to. Not of comments.
uint64_t HashDocument(const Field& document);
// Of the running program's file and SimGrid's.
uint64_t HashProgram();

}  // namespace hcclsim
