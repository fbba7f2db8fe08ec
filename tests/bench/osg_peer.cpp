// OpenSceneGraph's update and cull traversals, which leave a sorted list of draws. Nothing draws it.
#ifdef MARSHLIGHT_HAS_OSG

#include <osg/Geometry>
#include <osg/MatrixTransform>
#include <osgUtil/Optimizer>
#include <osgUtil/SceneView>
#include <osgUtil/Statistics>

#include "bench/peers.h"

namespace marsh::bench {
namespace {

osg::Vec3 toOsg(const glm::vec3& vector) {
  return {vector.x, vector.y, vector.z};
}

osg::ref_ptr<osg::Geometry> makeGeometry(const MeshData& mesh) {
  const osg::ref_ptr positions = new osg::Vec3Array;
  for (const glm::vec3& position : mesh.positions) positions->push_back(toOsg(position));
  osg::ref_ptr geometry = new osg::Geometry;
  geometry->setVertexArray(positions);
  geometry->addPrimitiveSet(new osg::DrawElementsUInt(GL_TRIANGLES, mesh.indices.begin(), mesh.indices.end()));
  return geometry;
}

class OsgGraph final : public Contender {
 public:
  OsgGraph(Graph graph, Size size) : Contender("OpenSceneGraph"), graph_(std::move(graph)) {
    const osg::ref_ptr<osg::Geometry> geometry = makeGeometry(graph_.cubes.mesh);
    const osg::ref_ptr root = new osg::Group;
    for (const auto& [position, rotation] : graph_.cubes.objects) {
      osg::Matrix matrix(osg::Quat(rotation.x, rotation.y, rotation.z, rotation.w));
      matrix.setTrans(toOsg(position));
      nodes_.push_back(new osg::MatrixTransform(matrix));
      nodes_.back()->addChild(geometry);
      root->addChild(nodes_.back());
    }
    // A tree of groups lets it cull many nodes with one test. It only costs time where all are in view.
    if (graph_.shareInView < 1.0f) osgUtil::Optimizer().optimize(root, osgUtil::Optimizer::SPATIALIZE_GROUPS);

    view_->setDefaults(0);
    view_->setSceneData(root);
    view_->setFrameStamp(new osg::FrameStamp);
    view_->setViewport(0, 0, size.width, size.height);
    view_->setComputeNearFarMode(osg::CullSettings::DO_NOT_COMPUTE_NEAR_FAR);
    view_->setCullingMode(osg::CullSettings::VIEW_FRUSTUM_SIDES_CULLING);
    view_->setProjectionMatrixAsPerspective(glm::degrees(kFieldOfView), aspectOf(size), kNearPlane,
                                            graph_.cubes.farPlane);
  }

  void run(int frame) override {
    const glm::vec3 offset = Graph::offsetAt(frame);
    osg::Matrix matrix = osg::Matrix::rotate(Graph::angleAt(frame), osg::Y_AXIS);
    for (std::size_t index = 0; graph_.moves && index < nodes_.size(); ++index) {
      matrix.setTrans(toOsg(graph_.cubes.objects[index].position + offset));
      nodes_[index]->setMatrix(matrix);
    }
    view_->setViewMatrix(osg::Matrix::translate(-toOsg(graph_.cameraAt(frame))));
    view_->update();
    view_->cull();
  }

  Outcome readOutcome() override {
    osgUtil::Statistics statistics;
    view_->getRenderStage()->getStats(statistics);
    return static_cast<NodeCount>(statistics.numDrawables);
  }

 private:
  Graph graph_;
  /// The scene owns them.
  std::vector<osg::MatrixTransform*> nodes_;
  osg::ref_ptr<osgUtil::SceneView> view_ = new osgUtil::SceneView;
};

}  // namespace

std::unique_ptr<Contender> createOsgPeer(const Graph& graph, Size size) {
  return std::make_unique<OsgGraph>(graph, size);
}

}  // namespace marsh::bench

#endif
