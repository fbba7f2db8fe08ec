xof 0303txt 0032
// A brace in a comment does not count: {
Material Red { 1;0;0;1;; 0; 0;0;0;; 0;0;0;; }
Material Glass { 0;0.5;0;0.5;; 20; 1;1;1;; 0;0;0;; TextureFilename { "a.png"; } }
Frame Body {
  FrameTransformMatrix { 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,5,1;; }
  Frame Arm {
    FrameTransformMatrix { 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,1,0,1;; }
  }
  Mesh {
    3; 0;0;0;, 0;1;0;, 1;0;0;;
    1; 3;0,1,2;;
    MeshTextureCoords { 3; 0.25;0.125;, 0.25;0.125;, 0.25;0.125;; }
    MeshMaterialList { 1; 1; 0;; { Glass } }
    SkinWeights { "Arm"; 1; 1; 1.0; 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,-1,0,1;; }
  }
}
AnimationSet Wave {
  Animation { { Arm } AnimationKey { 2; 2; 0;3;0,1,0;;, 50;3;0,1,2;;; } }
}
