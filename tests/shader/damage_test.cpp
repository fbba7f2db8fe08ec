// Modules that glslang would never write.

#include "shader/spirv_lowering.h"
#include "support/expect_error.h"

namespace marsh::shader {
namespace {

using enum spv::Op;

/// The ids that every module has.
enum KnownId : std::uint8_t {
  kMain = 1,
  kVoid,
  kSignature,
  kFloat,
  kInt,
  kBool,
  kVec4,
  kOne,
  kTwo,
  kOutPointer,
  kOut,
  kFlag,
  kFree
};

/// An opcode and its words.
using Line = std::vector<std::uint32_t>;
using Lines = std::vector<Line>;

/// A fragment shader with one float output. `body` follows the first label of main(), and a return follows it.
Program lowerLines(const Lines& declarations, const Lines& body) {
  std::vector<std::uint32_t> words = {spv::MagicNumber, 0x10000, 0, 1000, 0};
  const auto add = [&](const Lines& lines) {
    for (const Line& line : lines) {
      words.push_back(static_cast<std::uint32_t>(line.size()) << spv::WordCountShift | line[0]);
      words.insert(words.end(), line.begin() + 1, line.end());
    }
  };
  add({{OpEntryPoint, spv::ExecutionModelFragment, kMain, 0},
       {OpDecorate, kOut, spv::DecorationLocation, 0},
       {OpDecorate, kFlag, spv::DecorationSpecId, 0},
       {OpTypeVoid, kVoid},
       {OpTypeFunction, kSignature, kVoid},
       {OpTypeFloat, kFloat, 32},
       {OpTypeInt, kInt, 32, 1},
       {OpTypeBool, kBool},
       {OpTypeVector, kVec4, kFloat, 4},
       {OpConstant, kFloat, kOne, 0x3f800000},
       {OpConstant, kInt, kTwo, 2},
       {OpTypePointer, kOutPointer, spv::StorageClassOutput, kFloat},
       {OpVariable, kOutPointer, kOut, spv::StorageClassOutput},
       {OpSpecConstantTrue, kBool, kFlag}});
  add(declarations);
  add({{OpFunction, kVoid, kMain, 0, kSignature}, {OpLabel, 999}});
  add(body);
  add({{OpReturn}, {OpFunctionEnd}});
  return lowerSpirv(SpirvModule(words), Slice::Whole);
}

testing::AssertionResult isRefused(const Lines& declarations, const Lines& body, std::string_view cause) {
  return test::failsWith([&] { lowerLines(declarations, body); }, {cause});
}

TEST(DamagedSpirv, IsToldFromASoundModule) {
  const Program program = lowerLines({}, {{OpFAdd, kFloat, kFree, kOne, kOne}, {OpStore, kOut, kFree}});
  const Instruction& output = program.values[program.main.at(0)];
  EXPECT_EQ(output.op, Op::Output);
  EXPECT_EQ(program.values[output.operands.at(0)].index, 0x40000000U);
}

TEST(DamagedSpirv, HasIdsThatAreUnknownOrOfAnotherKind) {
  EXPECT_TRUE(isRefused({}, {{OpBranch, 500}}, "%500 is not a block"));
  EXPECT_TRUE(isRefused({}, {{OpFunctionCall, kVoid, kFree, kOne}}, "is not a function"));
  EXPECT_TRUE(isRefused({}, {{OpUndef, kOne, kFree}}, "is not a type"));
  EXPECT_TRUE(isRefused({}, {{OpUndef, kFloat, kOne}}, "defined twice"));
  EXPECT_TRUE(isRefused({}, {{OpAccessChain, kOutPointer, kFree, kOne, kTwo}}, "used as a pointer"));
}

TEST(DamagedSpirv, HasWrongOperands) {
  EXPECT_TRUE(isRefused({{OpDecorate}}, {}, "too few operands"));
  EXPECT_TRUE(isRefused({}, {{OpStore, kOut}}, "too few operands"));
  EXPECT_TRUE(isRefused({}, {{OpFAdd, kFloat, kFree, kOne}}, "wrong number or type"));
  EXPECT_TRUE(isRefused({}, {{OpFAdd, kFloat, kFree, kOne, kTwo}}, "wrong number or type"));
  EXPECT_TRUE(isRefused({}, {{OpFAdd, kVec4, kFree, kOne, kOne}}, "not of the type that it declares"));
  EXPECT_TRUE(isRefused({}, {{OpStore, kOut, kTwo}}, "another type"));
  const Lines zeros = {{OpConstantNull, kVec4, 20}};
  EXPECT_TRUE(isRefused(zeros, {{OpStore, kOut, 20}}, "another size"));
  EXPECT_TRUE(isRefused(zeros, {{OpCompositeExtract, kFloat, kFree, 20, 4}}, "out of range"));
  EXPECT_TRUE(isRefused(zeros, {{OpCompositeExtract, kVec4, kFree, 20, 3}}, "wrong size"));
  EXPECT_TRUE(isRefused(zeros, {{OpVectorShuffle, kVec4, kFree, 20, 20, 0, 1, 2, 8}}, "wrong sizes"));
}

TEST(DamagedSpirv, HasTypesWithNoEnd) {
  EXPECT_TRUE(isRefused({{OpTypeStruct, 20, 20}}, {}, "%20 is not a type"));
  EXPECT_TRUE(isRefused({{OpTypeVector, 20, kFloat, ~0U}}, {}, "wrong number or kind of parts"));
  const Line many = {OpConstant, kInt, 20, 0x7fffffff};
  EXPECT_TRUE(isRefused({many, {OpTypeArray, 21, kVoid, 20}}, {}, "holds void"));
  EXPECT_TRUE(isRefused({many, {OpTypeArray, 21, kFloat, 20}}, {{OpUndef, 21, 22}}, "more than 16384 numbers"));
  Lines nested = {{OpTypeStruct, 20, kFloat}};
  for (std::uint32_t id = 21; id < 200; ++id) nested.push_back({OpTypeStruct, id, id - 1});
  EXPECT_TRUE(isRefused(nested, {}, "nested more than 128"));
}

TEST(DamagedSpirv, HasControlFlowWithNoEnd) {
  EXPECT_TRUE(isRefused({}, {{OpFunctionCall, kVoid, kFree, kMain}}, "nested more than 128"));
  EXPECT_TRUE(isRefused({}, {{OpBranch, 20}, {OpLabel, 20}, {OpBranch, 20}, {OpLabel, 21}}, "1000000 steps"));
}

TEST(DamagedSpirv, UsesAValueOutsideItsBranch) {
  const Lines body = {{OpSelectionMerge, 21, 0},
                      {OpBranchConditional, kFlag, 20, 21},
                      {OpLabel, 20},
                      {OpDPdx, kFloat, kFree, kOne},
                      {OpBranch, 21},
                      {OpLabel, 21},
                      {OpStore, kOut, kFree}};
  EXPECT_TRUE(isRefused({}, body, "outside the branch"));
}

}  // namespace
}  // namespace marsh::shader
