package config

// toldConflict is conflict for a network that is told the level of its noise.
func (s Settings) toldConflict() *conflict {
	switch untold := (Values{"told": false}); {
	case !s.Told:
	case s.Tied:
		return found(`"told" needs "tied" to be false: the first layer has one more input than its mirror has outputs`, Values{"tied": false}, untold)
	case s.Noise != "gaussian":
		return found(`"told" gives the network a σ, so "noise" must be "gaussian"`, Values{"noise": "gaussian"}, untold)
	case s.Pretrain > 0:
		return found(`"pretrain" must be 0 with "told", since only the first layer hears the level`, Values{"pretrain": 0}, untold)
	case s.Labels > 0:
		return found(`"labels" must be 0 with "told", since labels are learned from clean images`, Values{"labels": 0}, untold)
	}
	return nil
}

// variationalConflict is conflict for a code that is sampled.
func (s Settings) variationalConflict() *conflict {
	switch plain := (Values{"variational": 0.0}); {
	case s.Variational == 0:
	case s.Tied:
		return found(`"variational" needs "tied" to be false: the encoder gives μ and log σ², and the decoder reads one sample`, Values{"tied": false}, plain)
	case s.Beta > 0:
		return found(`"beta" must be 0 with "variational", whose code is pulled towards N(0, 1) and not towards ρ`, Values{"beta": 0.0}, plain)
	case s.TopK > 0:
		return found(`"topk" must be 0 with "variational", whose code is a Gaussian sample`, Values{"topk": 0}, plain)
	case s.Code != "linear":
		return found(`"variational" needs a linear "code", since μ and log σ² take any value`, Values{"code": "linear"}, plain)
	case s.Skips:
		return found(`"skips" would carry the image past the code, which "variational" would then leave empty`, Values{"skips": false}, plain)
	case s.Pretrain > 0:
		return found(`"pretrain" must be 0 with "variational", whose cost is that of the whole network`, Values{"pretrain": 0}, plain)
	case s.Labels > 0:
		return found(`"labels" must be 0 with "variational", whose cost needs a decoder`, Values{"labels": 0}, plain)
	}
	return nil
}

// sampledCodes says which runs are variational. The weight of their KL term can change live, but that cannot.
func sampledCodes(runs []Settings) (sampled []bool) {
	for _, s := range runs {
		sampled = append(sampled, s.Variational > 0)
	}
	return sampled
}
