#include "shader/spirv_subset.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "core/fail.h"
#include "shader/limits.h"
#include "shader/rows.h"

namespace marsh::shader {
namespace {

/// What is not supported, or nothing.
using Fault = std::string;

struct Names {
  std::uint32_t first;
  std::uint32_t last;
  const char* inGlsl;
};

constexpr Names kRefusedInstructions[] = {
    {spv::OpImageSampleProjImplicitLod, spv::OpImageSampleProjDrefExplicitLod, "textureProj()"},
    {spv::OpImageGather, spv::OpImageDrefGather, "textureGather()"},
    {spv::OpImageRead, spv::OpImageWrite, "imageLoad() or imageStore()"},
    {spv::OpImageQuerySize, spv::OpImageQuerySize, "textureSize() of anything but a sampler2D"},
    {spv::OpImageQueryLod, spv::OpImageQueryLod, "textureQueryLod()"},
    {spv::OpImageQueryLevels, spv::OpImageQueryLevels, "textureQueryLevels()"},
    {spv::OpIAddCarry, spv::OpISubBorrow, "uaddCarry() or usubBorrow()"},
    {spv::OpUMulExtended, spv::OpSMulExtended, "umulExtended() or imulExtended()"},
    {spv::OpBitFieldInsert, spv::OpBitFieldInsert, "bitfieldInsert()"},
    {spv::OpBitFieldSExtract, spv::OpBitFieldUExtract, "bitfieldExtract()"},
    {spv::OpBitReverse, spv::OpBitReverse, "bitfieldReverse()"},
    {spv::OpBitCount, spv::OpBitCount, "bitCount()"},
    {spv::OpDPdxFine, spv::OpFwidthFine, "dFdxFine(), dFdyFine() or fwidthFine()"},
    {spv::OpDPdxCoarse, spv::OpFwidthCoarse, "dFdxCoarse(), dFdyCoarse() or fwidthCoarse()"},
    {spv::OpControlBarrier, spv::OpMemoryBarrier, "barrier() or memoryBarrier()"},
    {spv::OpAtomicLoad, spv::OpAtomicXor, "an atomic function"},
    {spv::OpGroupNonUniformElect, spv::OpGroupNonUniformQuadSwap, "a subgroup function"},
    {spv::OpDemoteToHelperInvocationEXT, spv::OpIsHelperInvocationEXT, "demote or helperInvocationEXT()"},
};

constexpr Names kRefusedFunctions[] = {
    {GLSLstd450Fma, GLSLstd450Fma, "fma()"},
    {GLSLstd450Frexp, GLSLstd450FrexpStruct, "frexp()"},
    {GLSLstd450Ldexp, GLSLstd450Ldexp, "ldexp()"},
    {GLSLstd450PackSnorm4x8, GLSLstd450PackUnorm2x16, "packUnorm4x8(), packSnorm2x16() or their kin"},
    {GLSLstd450PackHalf2x16, GLSLstd450PackHalf2x16, "packHalf2x16()"},
    {GLSLstd450UnpackHalf2x16, GLSLstd450UnpackHalf2x16, "unpackHalf2x16()"},
    {GLSLstd450UnpackSnorm2x16, GLSLstd450UnpackUnorm4x8, "unpackUnorm4x8(), unpackSnorm2x16() or their kin"},
    {GLSLstd450FindILsb, GLSLstd450FindILsb, "findLSB()"},
    {GLSLstd450FindSMsb, GLSLstd450FindUMsb, "findMSB()"},
    {GLSLstd450InterpolateAtCentroid, GLSLstd450InterpolateAtOffset,
     "interpolateAtCentroid(), interpolateAtSample() or interpolateAtOffset()"},
};

constexpr std::pair<spv::Decoration, const char*> kRefusedQualifiers[] = {
    {spv::DecorationFlat, "flat"},           {spv::DecorationNoPerspective, "noperspective"},
    {spv::DecorationCentroid, "centroid"},   {spv::DecorationSample, "sample"},
    {spv::DecorationComponent, "component"}, {spv::DecorationIndex, "index"},
};

Fault findName(std::span<const Names> names, std::uint32_t code) {
  const auto found =
      std::ranges::find_if(names, [code](const Names& some) { return code >= some.first && code <= some.last; });
  return found == names.end() ? "" : found->inGlsl;
}

class SubsetChecker {
 public:
  explicit SubsetChecker(const SpirvModule& module) : module_(module) {}

  // Declarations have no line, so their faults are reported where they are used, if they are.
  void run() {
    for (const SpirvInstruction& global : module_.globals()) {
      if (Fault fault = checkGlobal(global); !fault.empty()) faults_[global.result] = std::move(fault);
    }
    for (const auto& function : module_.functions()) {
      for (const auto& block : function.second.blocks) {
        for (const SpirvInstruction& instruction : block.second) refuse(instruction, check(instruction));
      }
    }
    for (const SpirvInstruction& global : module_.globals()) {
      if (global.type != 0 || global.op == spv::OpTypePointer) refuse({}, faultOf(global.result));
    }
  }

 private:
  void refuse(const SpirvInstruction& instruction, const Fault& fault) const {
    if (!fault.empty()) fail("{}{} is not supported", module_.placeOf(instruction), fault);
  }

  [[nodiscard]] Fault faultOf(SpirvId id) const {
    const auto found = faults_.find(id);
    return found == faults_.end() ? "" : found->second;
  }

  [[nodiscard]] Fault checkGlobal(const SpirvInstruction& global) const {
    switch (global.op) {
      case spv::OpTypeFloat:
      case spv::OpTypeInt:
        return global.operands[0] == 32 ? "" : "double, or any other number that is not 32-bit,";
      case spv::OpTypeVector:
      case spv::OpTypeMatrix:
      case spv::OpTypeArray:
      case spv::OpTypeStruct:
        return checkComposite(global);
      case spv::OpTypePointer:
        return faultOf(global.operands[1]);
      case spv::OpSpecConstant:
        return fmt::format("the constant_id of '{}', which is not a bool,", module_.nameOf(global.result));
      case spv::OpSpecConstantTrue:
      case spv::OpSpecConstantFalse:
        if (module_.decoration(global.result, spv::DecorationSpecId) < kFeatureBits) return "";
        return fmt::format("a constant_id of {} or more", kFeatureBits);
      case spv::OpVariable:
        return faults_.contains(global.type) ? faultOf(global.type) : checkVariable(global);
      default:
        return faultOf(global.type);
    }
  }

  [[nodiscard]] Fault checkComposite(const SpirvInstruction& type) const {
    if (module_.scalarCount(type.result) > kMaxVariableScalars) {
      return fmt::format("an array or struct of more than {} numbers", kMaxVariableScalars);
    }
    if (type.op == spv::OpTypeArray && module_.global(type.operands[1]).op != spv::OpConstant) {
      return "an array whose length is a constant_id";
    }
    const std::uint32_t kinds = type.op == spv::OpTypeStruct ? module_.partCount(type.result) : 1;
    for (std::uint32_t part = 0; part < kinds; ++part) {
      if (module_.findDecoration(type.result, spv::DecorationRowMajor, part)) return "row_major";
      if (faults_.contains(type.operands[part])) return faultOf(type.operands[part]);
    }
    return "";
  }

  [[nodiscard]] Fault checkVariable(const SpirvInstruction& variable) const {
    const SpirvId type = module_.pointee(variable.type);
    switch (variable.operands[0]) {
      case spv::StorageClassPrivate:
        return "";
      case spv::StorageClassInput:
      case spv::StorageClassOutput:
        return checkInterface(variable, type);
      case spv::StorageClassUniformConstant:
        return checkSampler(variable.result, module_.global(type));
      case spv::StorageClassUniform:
        if (module_.findDecoration(type, spv::DecorationBufferBlock)) return "a buffer block";
        if (module_.global(type).op != spv::OpTypeStruct) return "an array of uniform blocks";
        if (module_.decoration(variable.result, spv::DecorationBinding) < kBlockBindings) return "";
        return fmt::format("the block '{}', at a binding of {} or more,", module_.nameOf(type), kBlockBindings);
      case spv::StorageClassPushConstant:
        return "push_constant";
      default:
        return "a buffer block or a shared variable";
    }
  }

  [[nodiscard]] bool isPerVertex(SpirvId type) const {
    return module_.findDecoration(type, spv::DecorationBuiltIn, 0) == spv::BuiltInPosition;
  }

  [[nodiscard]] Fault checkInterface(const SpirvInstruction& variable, SpirvId type) const {
    const SpirvId id = variable.result;
    const bool isInput = variable.operands[0] == spv::StorageClassInput;
    if (isPerVertex(type) && !isInput && !module_.isFragmentStage()) {
      const std::vector<Type>& scalars = module_.scalarTypes(type);
      if (std::ranges::all_of(scalars, [](Type scalar) { return scalar == Type::Float; })) return "";
    }
    if (const auto builtIn = module_.findDecoration(id, spv::DecorationBuiltIn)) {
      const bool isFlag = isInput && module_.isFragmentStage() && module_.global(type).op == spv::OpTypeBool;
      return builtIn == spv::BuiltInFrontFacing && isFlag ? "" : module_.nameOf(id);
    }
    for (const auto& [decoration, word] : kRefusedQualifiers) {
      if (module_.findDecoration(id, decoration)) return fmt::format("'{}' on '{}'", word, module_.nameOf(id));
    }
    const SpirvId scalar = module_.global(type).op == spv::OpTypeVector ? module_.partType(type, 0) : type;
    if (module_.global(scalar).op != spv::OpTypeFloat) {
      return fmt::format("the input or output '{}', which is not a float or a vec,", module_.nameOf(id));
    }
    const bool isAttribute = isInput && !module_.isFragmentStage();
    const std::uint32_t locations = isAttribute ? kInputLocations : kVaryingLocations;
    if (module_.decoration(id, spv::DecorationLocation) < locations) return "";
    return fmt::format("'{}', at a location of {} or more,", module_.nameOf(id), locations);
  }

  [[nodiscard]] Fault checkSampler(SpirvId id, const SpirvInstruction& type) const {
    const std::string name = module_.nameOf(id);
    if (type.op == spv::OpTypeArray) return fmt::format("the array of samplers '{}'", name);
    Fault wrongType = fmt::format("the type of '{}', which is not sampler2D,", name);
    if (type.op != spv::OpTypeSampledImage) return wrongType;
    // The type of a texel, the dimensions, and whether it has depths, layers and samples.
    const Words image = module_.global(type.operands[0]).operands;
    const bool isData = image[1] == spv::DimBuffer;
    if (module_.global(image[0]).op != spv::OpTypeFloat || (image[1] != spv::Dim2D && !isData) || image[3] != 0 ||
        image[4] != 0) {
      return wrongType;
    }
    const std::uint32_t binding = module_.decoration(id, spv::DecorationBinding);
    const bool fits = isData ? binding >= kTextureBindings && binding < kTextureBindings + kDataBindings
                             : binding < kTextureBindings && (binding == kDepthTextureBinding) == (image[2] == 1);
    return fits ? "" : fmt::format("the sampler '{}' at binding {}", name, binding);
  }

  [[nodiscard]] Fault check(const SpirvInstruction& instruction) const {
    if (faults_.contains(instruction.type)) return faultOf(instruction.type);
    const Words operands = instruction.operands;
    switch (instruction.op) {
      case spv::OpLoad:
      case spv::OpStore:
      case spv::OpAccessChain:
      case spv::OpFunctionCall:
        return checkAccess(instruction);
      case spv::OpExtInst:
        if (const std::string set = module_.nameOf(operands[0]); set != "GLSL.std.450") return "a function of " + set;
        return findName(kRefusedFunctions, operands[1]);
      case spv::OpImageSampleImplicitLod:
      case spv::OpImageSampleExplicitLod:
      case spv::OpImageFetch:
        return checkTextureOptions(operands.size() > 2 ? operands[2] : 0);
      case spv::OpImageSampleDrefImplicitLod:
      case spv::OpImageSampleDrefExplicitLod:
        return checkTextureOptions(operands.size() > 3 ? operands[3] : 0);
      case spv::OpImageQuerySizeLod:
        if (module_.global(module_.typeOf(operands[0])).operands[2] != 1) return "";
        return findName(kRefusedInstructions, spv::OpImageQuerySize);
      default:
        return findName(kRefusedInstructions, instruction.op);
    }
  }

  [[nodiscard]] Fault checkAccess(const SpirvInstruction& access) const {
    const Words operands = access.operands;
    if (access.op == spv::OpFunctionCall) {
      const auto* const faulty = std::ranges::find_if(operands, [this](SpirvId id) { return faults_.contains(id); });
      return faulty == operands.end() ? "" : faultOf(*faulty);
    }
    const SpirvId pointerType = module_.typeOf(operands[0]);
    if (access.op == spv::OpAccessChain && isPerVertex(module_.pointee(pointerType)) &&
        module_.global(operands[1]).operands[0] > 1) {
      return "gl_ClipDistance or gl_CullDistance";
    }
    return faultOf(faults_.contains(operands[0]) ? operands[0] : pointerType);
  }

  static Fault checkTextureOptions(std::uint32_t mask) {
    if ((mask & spv::ImageOperandsBiasMask) != 0) return "texture() with a bias";
    if ((mask & ~(spv::ImageOperandsLodMask | spv::ImageOperandsGradMask)) == 0) return "";
    return "textureOffset(), or any other texture function with an offset,";
  }

  const SpirvModule& module_;
  /// For the types, constants and global variables that have one.
  std::map<SpirvId, Fault> faults_;
};

}  // namespace

void checkSubset(const SpirvModule& module) {
  SubsetChecker(module).run();
}

}  // namespace marsh::shader
