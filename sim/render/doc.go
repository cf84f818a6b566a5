// Package render is the folder of the packages that show a world:
//
//   - frames makes the scenes of a run, with trails, marks and captions.
//   - terminal draws a scene with Braille dots.
//   - page is the web page, live or recorded.
//   - export writes pictures, animations, pages and tables to files.
//
// Under internal, layout turns a scene into a picture, which svg and raster draw.
package render
