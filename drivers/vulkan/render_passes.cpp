#include "vulkan/render_passes.h"

namespace marsh::vulkan {

VkRenderPass RenderPasses::get(const RenderPassKey& key) {
  for (const auto& [known, pass] : passes_) {
    if (known == key) return *pass;
  }
  const auto describe = [&](VkFormat format, const ImageUse& use, bool isKept) {
    return VkAttachmentDescription{.format = format,
                                   .samples = key.format.samples,
                                   .loadOp = key.clears ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
                                   .storeOp = isKept ? VK_ATTACHMENT_STORE_OP_STORE : VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                   .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                   .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                   .initialLayout = use.layout,
                                   .finalLayout = use.layout};
  };
  const bool resolves = key.format.samples != VK_SAMPLE_COUNT_1_BIT;
  const bool isDepth = key.format.kind == TargetFormat::Depth;
  std::vector attachments = {describe(key.format.color, kDrawnInto, !isDepth && (!resolves || key.isContinued)),
                             describe(key.format.depth, kDepthTested, isDepth || key.isContinued)};
  if (isDepth) attachments.front().loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE;
  if (resolves) {
    attachments.push_back(describe(key.format.color, kDrawnInto, true));
    attachments.back().samples = VK_SAMPLE_COUNT_1_BIT;
    attachments.back().loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE;
  }
  const VkAttachmentReference color{0, kDrawnInto.layout};
  const VkAttachmentReference depth{1, kDepthTested.layout};
  const VkAttachmentReference average{2, kDrawnInto.layout};
  const VkSubpassDescription subpass{.colorAttachmentCount = 1,
                                     .pColorAttachments = &color,
                                     .pResolveAttachments = resolves ? &average : nullptr,
                                     .pDepthStencilAttachment = &depth};
  const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                    .attachmentCount = countOf(attachments),
                                    .pAttachments = attachments.data(),
                                    .subpassCount = 1,
                                    .pSubpasses = &subpass};
  passes_.emplace_back(key, gpu_.make(gpu_.vkCreateRenderPass, gpu_.vkDestroyRenderPass, info, "make a render pass"));
  return *passes_.back().second;
}

GpuTexture RenderPasses::createTarget(MemoryAllocator& allocator, Size size, const Attachments& format,
                                      VkFormat blitFormat) {
  constexpr VkImageUsageFlags kColorUsage =
      VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
  GpuTexture target;
  target.format = format;
  target.color = createImage(gpu_, allocator, {size, format.color, kColorUsage, 1, VK_SAMPLE_COUNT_1_BIT, blitFormat});
  VkImageUsageFlags depthUsage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  if (format.kind == TargetFormat::Depth) depthUsage |= VK_IMAGE_USAGE_SAMPLED_BIT;
  target.depth = createImage(gpu_, allocator, {size, format.depth, depthUsage, 1, format.samples});
  std::vector views = {*target.color.view, *target.depth.view};
  if (format.samples != VK_SAMPLE_COUNT_1_BIT) {
    target.samples =
        createImage(gpu_, allocator, {size, format.color, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, 1, format.samples});
    views = {*target.samples.view, *target.depth.view, *target.color.view};
  }
  const VkFramebufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                     .renderPass = get({format}),
                                     .attachmentCount = countOf(views),
                                     .pAttachments = views.data(),
                                     .width = toExtent(size).width,
                                     .height = toExtent(size).height,
                                     .layers = 1};
  target.framebuffer = gpu_.make(gpu_.vkCreateFramebuffer, gpu_.vkDestroyFramebuffer, info, "make a framebuffer");
  return target;
}

}  // namespace marsh::vulkan
