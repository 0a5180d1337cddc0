package figure

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/measure"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/train"
)

// Place is one number in one of a layer's maps. The layers count from 1, through the encoder and on through the decoder.
type Place struct {
	Layer  int `json:"layer"`
	Unit   int `json:"unit"`
	Row    int `json:"row"`
	Column int `json:"column"`
}

func (p Place) point() image.Point { return image.Pt(p.Column, p.Row) }

// enlarged stands among the layers' numbers for the picture of the chosen map alone.
const enlarged = 0

// MapsData tells the page which place is chosen, and which lies under any pixel of a layer's picture.
type MapsData struct {
	Place   Place          `json:"place"`
	Mosaics map[int]Mosaic `json:"mosaics"`
}

// forward is the chosen image's way through every block of a run, with the place that is pointed at.
type forward struct {
	scene
	run    train.Run
	blocks []ae.Block
	values [][]float32 // the input, and then each block's output
	place  Place
}

func (s scene) forward() forward {
	run, input := s.shown[0], s.input()
	model := run.Given(s.TestNoise())
	f := forward{scene: s, run: run, blocks: slices.Concat(model.Encoder, model.Head()), values: [][]float32{input.Row(0)}}
	pass, layers := model.Network().NewPass(1), 0
	pass.Forward(input)
	for l, block := range f.blocks {
		layers += len(block)
		f.values = append(f.values, pass.Output(layers).Row(0))
		if _, ok := block.Conv(); ok && l < s.Layer {
			f.place.Layer = l + 1
		}
	}
	maps := f.blocks[f.place.Layer-1].Maps() // of a sampled code, the means
	f.place.Unit, f.place.Row, f.place.Column = min(s.Unit, maps.Channels-1), min(s.Row, maps.Height-1), min(s.Column, maps.Width-1)
	if s.Row == Strongest || s.Column == Strongest {
		at := train.Largest(channel(f.values[f.place.Layer], f.place.Unit, maps.Channels))
		f.place.Row, f.place.Column = at/maps.Width, at%maps.Width
	}
	return f
}

// conv is the convolution that made the place.
func (f forward) conv() ae.Conv {
	conv, _ := f.blocks[f.place.Layer-1].Conv()
	return conv
}

func (f forward) seen() image.Rectangle { return f.Seen(f.blocks[:f.place.Layer], f.place.point()) }

// name calls a decoder's layer after the one that it undoes.
func (f forward) name(layer int) string {
	switch depth := f.run.Model.Depth(); {
	case layer == depth:
		return "the code"
	case layer < depth:
		return fmt.Sprint("layer ", layer)
	case f.run.Model.Classifies():
		return "softmax"
	default:
		return fmt.Sprint("mirror ", 2*depth+1-layer)
	}
}

// featureMaps shows what every layer makes of the chosen image. It outlines one place, the window that it reads in
// the layer below, and the pixels that it sees. The last picture is that place's map, large enough for a finger.
func featureMaps(s scene) render.Figure {
	f := s.forward()
	data, input := MapsData{f.place, map[int]Mosaic{}}, captioned(s.tile(f.values[0]), s.muted("input"))
	input.Outlines = []image.Rectangle{f.seen()}
	tiles, alt := []render.Tile{input}, fmt.Sprintf("The input, and the outputs of every layer of %s.", f.run.Name)
	for l, block := range f.blocks {
		tile, mosaic := f.layerTile(l + 1)
		if _, ok := block.Conv(); ok {
			tile.Pick, data.Mosaics[l+1] = render.Pick{Kind: "mosaic", Index: l + 1}, mosaic
		}
		switch l + 1 {
		case f.place.Layer:
			tile.Outlines = append(tile.Outlines, mosaic.within(f.place.Unit, pixelAt(f.place.point())))
		case f.place.Layer - 1:
			for unit := range mosaic.Count {
				tile.Outlines = append(tile.Outlines, mosaic.within(unit, measure.Reads(f.conv(), pixelAt(f.place.point()))))
			}
		}
		tiles, alt = append(tiles, tile), alt+" "+tile.Caption.Text+"."
	}
	data.Mosaics[enlarged] = newMosaic(f.blocks[f.place.Layer-1].Maps(), 0, f.place.Unit)
	tiles = append(tiles, f.enlargedTile(data.Mosaics[enlarged]))
	figure := s.sheet(render.Sheet{Rows: []render.Row{{Tiles: tiles}}, Wrap: true, Whole: true, Airy: true}, alt)
	figure.Data = data
	return figure
}

func (f forward) enlargedTile(alone Mosaic) render.Tile {
	caption := fmt.Sprint("map ", f.place.Unit)
	if f.room() > 10*f.Type {
		caption += " of " + f.name(f.place.Layer)
	}
	tile := captioned(f.mosaicTile(alone, f.values[f.place.Layer], f.run), render.Words{Text: caption, Color: f.color(f.run), Bold: true})
	tile.Pick, tile.Outlines = render.Pick{Kind: "mosaic", Index: enlarged}, []image.Rectangle{pixelAt(f.place.point())}
	return tile
}

// room is the side, in CSS pixels, of the largest squares that the view can hold for the input, every layer and
// the enlarged map.
func (f forward) room() (side int) {
	height, tiles := cmp.Or(f.Height, 3*f.Width/4), len(f.values)+1
	for columns := 1; columns <= tiles; columns++ {
		rows := (tiles + columns - 1) / columns
		side = max(side, min(f.Width/columns, height/rows-2*f.Type)*19/20)
	}
	return side
}

// layerTile shows as many of a layer's maps as there is room for, with a pixel at least for each place.
func (f forward) layerTile(layer int) (tile render.Tile, mosaic Mosaic) {
	maps, values, unit := outputShape(f.blocks, layer-1), f.values[layer], 0
	if layer == f.place.Layer {
		unit = f.place.Unit
	}
	mosaic = newMosaic(maps, int(float64(f.room())*min(1, f.Density)), unit)
	_, convolved := f.blocks[layer-1].Conv()
	caption := f.name(layer)
	if mosaic.Count < maps.Channels {
		caption += fmt.Sprintf(": %d of %d", mosaic.Count, maps.Channels)
	} else if f.room() > 9*f.Type {
		caption += ": " + dimensions(maps)
	}
	switch {
	case layer == len(f.blocks) && f.run.Model.Decodes():
		mosaic.First, mosaic.Count, mosaic.Columns = unit, 1, 1
		return captioned(f.tile(values), f.muted("output")), mosaic
	case maps.Size() == maps.Channels && !convolved:
		return captioned(f.gridTile(values, f.run), f.muted("%s", caption)), mosaic
	}
	return captioned(f.mosaicTile(mosaic, values, f.run), f.muted("%s", caption)), mosaic
}
