s0 { polygonOffset
 { animMap 5 a.png a.png
 blendFunc GL_SRC_ALPHA GL_ONE alphaGen wave sawtooth 0 1 0 1
 } }
s1 { deformVertexes autosprite
 { map $whiteimage rgbGen const ( 1 0.5 0 ) blendFunc GL_ONE_MINUS_DST_COLOR GL_ONE_MINUS_SRC_COLOR }
 { map a alphaFunc LT128 } }
s2 { surfaceparm fog
}
s3 { { map a tcGen environment blendFunc add } }
s4 { skyParms env/box - -
}
