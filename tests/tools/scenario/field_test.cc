#include "tools/scenario/field.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "program.h"
#include "refusal.h"
#include "tools/scenario/text_file.h"

namespace hcclsim {
namespace {

using testing::HasSubstr;

Field Parse(std::string_view text) { return Field::Parse(text, "dir/f.yaml"); }

std::string SyntaxRefusal(const std::string& text) {
  return RefusalOf([&] { Parse(text); });
}

TEST(Field, ErrorsNameFileLineAndKey) {
  const Field document = Parse("a:\n  - {b: 1}\n  - b: x\n");
  const std::vector<Field> items = document["a"].Items();
  EXPECT_THAT(RefusalOf([&] { items[1]["b"].Integer(); }),
              HasSubstr("dir/f.yaml:3: a.1.b: 'x' is not a number"));
  EXPECT_THAT(RefusalOf([&] { items[0]["c"].Text(); }), HasSubstr("dir/f.yaml:2: a.0.c: missing"));
  EXPECT_THAT(RefusalOf([&] { items[0]["b"].Integer(2, 3); }), HasSubstr("expected 2 to 3"));
  EXPECT_THAT(RefusalOf([&] { document["a"].Text(); }), HasSubstr("found a list"));
  EXPECT_EQ(document.Nearest("a.1.c.d").Place(), "dir/f.yaml:3: a.1");
  EXPECT_EQ(items[1]["b"].Path(), "dir/x");
}

TEST(Field, KeysMatchLooselyButOnlyOnce) {
  EXPECT_TRUE(Parse("In-Place: Yes")["in_place"].Bool());
  const auto refusal = [](const char* text) {
    return RefusalOf([&] { Parse(text).AllowKeys({"bytes", "in_place"}); });
  };
  EXPECT_THAT(refusal("\nbyts: 1"), HasSubstr("f.yaml:2: unknown key 'byts'; did you mean 'bytes'?"));
  EXPECT_THAT(refusal("zzz: 1"), HasSubstr("unknown key 'zzz'; expected one of: bytes, in_place"));
  EXPECT_THAT(refusal("{bytes:8MiB}"), HasSubstr("space after the colon"));
  EXPECT_THAT(refusal("bytes: 1\nbytes: 2"), HasSubstr("f.yaml:2: repeated key 'bytes'"));
  EXPECT_THAT(refusal("in_place: 1\nInPlace: 1"), HasSubstr("f.yaml:2: repeated key 'InPlace'"));
}

TEST(Field, AliasesAndMergeKeys) {
  const Field document = Parse("a: &x {p: 1, q: 2}\nb: {<<: *x, q: 3}\nc: 'null'\nd: null\n---\n");
  EXPECT_EQ(document["b"]["p"].Integer(), 1);
  EXPECT_EQ(document["b"]["q"].Integer(), 3);
  EXPECT_TRUE(document["c"]);
  EXPECT_FALSE(document["d"]);
}

TEST(Field, RefusesBrokenAndOversizedYaml) {
  EXPECT_THAT(SyntaxRefusal("a: 1\nb: [1, 2\nc: 3\n"), HasSubstr("starts on line 2"));
  EXPECT_THAT(SyntaxRefusal("a:\n\tb: 1\n"), HasSubstr("not tabs"));
  EXPECT_THAT(SyntaxRefusal("a: 1\nb: \"open\n"),
              HasSubstr("f.yaml:2: not valid YAML: a quotation is never closed"));
  EXPECT_THAT(SyntaxRefusal(", a"), HasSubstr("f.yaml:1: not valid YAML"));
  EXPECT_THAT(SyntaxRefusal("a: 1\n---\na: 2\n"), HasSubstr("f.yaml:3: a second YAML document"));
  EXPECT_THAT(SyntaxRefusal("a: &x [*x]"), HasSubstr("names no anchor"));
  EXPECT_THAT(SyntaxRefusal(std::string(100'000, '[')), HasSubstr("nested deeper"));
  std::string wide = "a0: &a0 x\n";
  std::string deep = wide;
  for (int i = 1; i < 40; ++i) {
    wide += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}]\n", i, i - 1);
    deep += fmt::format("a{0}: &a{0} [*a{1}]\n", i, i - 1);
  }
  EXPECT_THAT(SyntaxRefusal(wide), HasSubstr("aliases expanded"));
  EXPECT_THAT(SyntaxRefusal(deep), HasSubstr("nested deeper"));
}

TEST(Field, EditsLeaveTheOriginalAndItsAliases) {
  const Field original = Parse("a: [&x {b: 1}, *x]");
  const Field two = Field::ParseInline("2", "flag");
  const Field edited = original.With("a[1].b", two).With("a.2", two).With("c.0.d", two);
  EXPECT_EQ(edited.Nearest("a.0.b").Integer(), 1);
  EXPECT_EQ(edited.Nearest("a.1.b").Place(), "flag: a.1.b");
  EXPECT_EQ(edited["a"].Items().size(), 3);
  EXPECT_EQ(edited["c"].Items().at(0)["d"].Integer(), 2);
  EXPECT_EQ(original.Nearest("a.1.b").Integer(), 1);
  EXPECT_THAT(RefusalOf([&] { original.With("a.3.b", two); }), HasSubstr("flag: a: is a list of 2"));
  EXPECT_THAT(RefusalOf([&] { original.With("a.0.b.c", two); }), HasSubstr("single value"));
  EXPECT_THAT(RefusalOf([&] { original.With("a..b", two); }), HasSubstr("not a key path"));
}

TEST(TextFile, DropsTheMarkAndKeepsToTheLimit) {
  const Sandbox box;
  const std::string path = box.Write("t", "\xEF\xBB\xBFtext");
  EXPECT_EQ(ReadTextFile(path, 7), "text");
  EXPECT_THAT(RefusalOf([&] { ReadTextFile(path, 6); }), HasSubstr("limit of 6 B"));
  EXPECT_THAT(RefusalOf([&] { ReadTextFile(box.PathOf("none"), 6); }), HasSubstr("No such file"));
  EXPECT_THAT(RefusalOf([&] { ReadTextFile(box.PathOf(""), 6); }), HasSubstr("Is a directory"));
}

}  // namespace
}  // namespace hcclsim
