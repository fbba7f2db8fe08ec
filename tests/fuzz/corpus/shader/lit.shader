// Lit surfaces
s0 { cull none
 { map $lightmap }
 { map a.png blendFunc filter }
 { map a blendFunc GL_ONE GL_ONE rgbGen wave sin .5 .5 0 1
 }
 { map a blendFunc gl_dst_color gl_src_color tcMod scale 4 4
 }
}
s1 { { clampmap "a.tga" alphaFunc GE128 rgbGen vertex } }
/* terrain */ s2 { { map a } { map a blendFunc blend alphaGen vertex } { map a tcGen lightmap blendFunc filter } }
s3 { { map a tcGen environment } { map absent blendFunc blend alphaGen const 0.5 } }
s4 { skyParms - 256 -
 { map a blendFunc add tcMod scale 2 3
 } { map a blendFunc filter } }
