package geom

var Orient = orient
