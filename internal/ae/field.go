package ae

// Convolutional reports whether the model begins with a convolution.
func (m Model) Convolutional() bool {
	_, is := m.Encoder[0].Conv()
	return is
}

// Field is the field of view of the encoder's convolution l. The place (x, y) of its maps sees a square of pixels
// with this side, whose middle is at (step × x, step × y).
func (m Model) Field(l int) (side, step int) {
	side, step = 1, 1
	for _, stride := range m.architecture.Strides[:l+1] {
		side, step = side+2*step, step*stride
	}
	return side, step
}

// AnySize reports whether the model is all convolutions, and so can take a picture of any size.
func (m Model) AnySize() bool { return m.Decodes() && m.Depth() <= len(m.architecture.Conv) }

// Resized returns the autoencoder of a model that takes any size, for pictures of another. It shares m's weights.
func (m Model) Resized(width, height int) Model {
	a := m.architecture
	a.Shape.Width, a.Shape.Height = width, height
	a.TopK = (a.TopK*width*height + m.Pixels() - 1) / m.Pixels() // the same share of a larger code
	resized := a.Model().Stack(m.Depth())
	for l, block := range resized.Decoder {
		resized.Decoder[l] = block.with(m.Decoder[l].Activation())
	}
	for i, t := range resized.Tensors() {
		t.Adopt(m.Tensors()[i].Parameter)
	}
	return resized
}

// Pixels is the width times the height of the model's images.
func (m Model) Pixels() int { return m.architecture.Shape.Width * m.architecture.Shape.Height }

// Margin is how far an output pixel of a model that takes any size looks, in each direction.
func (m Model) Margin() int {
	side, _ := m.Field(m.Depth() - 1)
	return side - 1
}

// Stride is the least shift of a picture that merely shifts the output of a model that takes any size.
func (m Model) Stride() int {
	_, step := m.Field(m.Depth() - 1)
	return step
}
