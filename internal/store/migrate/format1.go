package migrate

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"slices"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/store"
	"autoencoder-playground/internal/train"
)

// Format 1 has a session's head in JSON, an upload's pixels as they are, and all else in gob.

// attempt has the members of both formats' heads.
type attempt struct {
	Experiment json.RawMessage `json:"experiment"`
	Upload     string          `json:"upload,omitempty"`
	Step       int             `json:"step"`
	Edited     bool            `json:"edited"`
	Checkpoint string          `json:"checkpoint,omitempty"`
	Ghosts     string          `json:"ghosts,omitempty"`
	Timeline   []struct {
		Step  int     `json:"step"`
		Epoch float64 `json:"epoch"`
		Part  string  `json:"part"`
	} `json:"timeline"`

	Curves     string `json:"curves,omitempty"`
	Opened     bool   `json:"opened,omitempty"`
	Lesson     string `json:"lesson,omitempty"`
	LessonStep int    `json:"lesson_step,omitempty"`
}

type head struct {
	Present attempt   `json:"present"`
	Past    []attempt `json:"past"`
	Future  []attempt `json:"future"`
	Course  struct {
		Open   string `json:"open"`
		Serial int    `json:"serial"`
		Step   int    `json:"step"`
		Taken  map[string]*struct {
			Part    string          `json:"part"`
			Answers json.RawMessage `json:"answers"`
		} `json:"taken"`
	} `json:"course"`
	Playing  bool   `json:"playing"`
	Pace     string `json:"pace"`
	Revision int    `json:"revision"`
	Parts    int    `json:"parts"`
}

func decode(data []byte, value any) error {
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(value); err != nil {
		return fmt.Errorf("%w: %w", store.ErrDamaged, err)
	}
	return nil
}

func (m *migration) read(part string, value any) error {
	data, err := m.store.Read(m.entry.ID, part)
	if err != nil {
		return err
	}
	return decode(data, value)
}

func (m *migration) addJSON(name string, value any) {
	text, _ := json.Marshal(value) // it holds no number that is not finite
	m.add(name, len(text), store.PartOf(text))
}

func (m *migration) upload() (err error) {
	var about dataset.Collection
	if err = m.read("about", &about); err == nil {
		about.Bytes, err = m.store.Read(m.entry.ID, "pixels")
	}
	if err != nil {
		return err
	}
	text, _ := json.Marshal(about)
	m.kept["pixels"] = true
	return m.finish("about", text, about.Digest())
}

// findUpload has no need of the pixels. The uploads have had their turn, so one that is outdated is damaged.
func (m *migration) findUpload(id, _ string) (*dataset.Source, error) {
	var about dataset.Collection
	text, err := m.store.Read(id, "about")
	if err == nil {
		err = json.Unmarshal(text, &about)
	}
	return about.Source(id, ""), err
}

func (m *migration) session() error {
	var h head
	text, err := m.store.Read(m.entry.ID, "head")
	if err == nil {
		err = json.Unmarshal(text, &h)
	}
	if err == nil {
		err = m.attempt(&h.Present)
	}
	for _, others := range [][]attempt{h.Past, h.Future} {
		for i := 0; i < len(others) && err == nil; i++ {
			if err = m.attempt(&others[i]); m.isDamage(others[i], err) {
				err = nil
			}
		}
	}
	if err != nil {
		return err
	}
	for _, taken := range h.Course.Taken {
		_ = m.convert(&taken.Part, func(name string, source []byte) error {
			m.add(name, len(source), store.PartOf(source))
			return nil
		})
	}
	if open := h.Course.Taken[h.Course.Open]; open != nil {
		h.Present.Lesson, h.Present.LessonStep = open.Part, h.Course.Step
	}
	text, _ = json.Marshal(h)
	return m.finish("head", text, "")
}

// isDamage tells a fault of an attempt's own, which is no reason to refuse the rest of its session, from an upload
// that only lacked the room to be migrated.
func (m *migration) isDamage(a attempt, err error) bool {
	upload, exists := m.store.Entry(a.Upload)
	return err != nil && (!exists || upload.Format == store.Version)
}

// convert has a part written again under a new name. One that cannot be read stays as it is.
func (m *migration) convert[T any](part *string, write func(name string, old T) error) error {
	var old T
	err := m.read(*part, &old)
	if err == nil {
		err = write(*part+".2", old)
	}
	if err != nil {
		m.kept[*part] = true
		return err
	}
	*part += ".2"
	return nil
}

func (m *migration) attempt(a *attempt) error {
	e, err := config.Finder(m.findUpload).Parse(a.Experiment)
	if err != nil || len(a.Timeline) == 0 {
		m.kept[a.Checkpoint], m.kept[a.Ghosts] = true, true
		for _, mark := range a.Timeline {
			m.kept[mark.Part] = true
		}
		return fmt.Errorf("%w: %w", store.ErrDamaged, err)
	}
	a.Opened = a.Timeline[0].Step > 0 // from weights, or as a copy that may have been
	diverged := false
	if a.Checkpoint != "" {
		err = m.convert(&a.Checkpoint, func(name string, old record) error {
			a.Curves, diverged = name+".curves", slices.ContainsFunc(old.Runs, func(r runRecord) bool { return r.DivergedAt > 0 })
			m.addJSON(a.Curves, old.curves(e))
			return m.addRecord(name, old, e, nil)
		})
	}
	for i := range a.Timeline {
		_ = m.convert(&a.Timeline[i].Part, func(name string, old record) error {
			curves := old.curves(e)
			for colour, curve := range curves {
				if !diverged { // the checkpoint has the rest, which diverging would have cut off
					curves[colour] = slices.DeleteFunc(curve, func(p train.Point) bool { return p.Step < old.Runs[colour-1].lastPoint() })
				}
			}
			return m.addRecord(name, old, e, curves)
		})
	}
	if a.Ghosts != "" {
		_ = m.convert(&a.Ghosts, func(name string, old [][]point) error {
			ghosts := train.Curves{}
			for i, curve := range old {
				for _, p := range curve {
					ghosts[i+1] = append(ghosts[i+1], p.converted())
				}
			}
			m.addJSON(name, ghosts)
			return nil
		})
	}
	return err
}
