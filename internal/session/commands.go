package session

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"autoencoder-playground/internal/experiment"
)

// Command is a JSON object whose "type" says what to do.
type Command map[string]json.RawMessage

// ParseCommand reads a command. What it asks for is checked when it is carried out.
func ParseCommand(text []byte) (Command, error) {
	members, err := experiment.Members(text, "a command")
	return members, AsInvalid(err)
}

// Text returns a member that is a string, or "".
func (c Command) Text(name string) (text string) {
	_ = json.Unmarshal(c[name], &text)
	return text
}

// action is what a type of command does. It changes nothing unless it succeeds.
type action struct {
	members []string // that it takes, besides "type"
	do      func(*Session, Command) (notice string, err error)
}

func simply(do func(*Session) error) action {
	return action{do: func(s *Session, _ Command) (string, error) { return "", do(s) }}
}

var actions = map[string]action{
	"play":   simply(func(s *Session) error { s.playing = true; return nil }),
	"pause":  simply(func(s *Session) error { s.playing = false; return nil }),
	"keep":   simply(func(*Session) error { return nil }),
	"step":   simply((*Session).stepOnce),
	"reset":  simply((*Session).reset),
	"undo":   simply(func(s *Session) error { return s.travel(&s.Past, &s.Future, "undo") }),
	"redo":   simply(func(s *Session) error { return s.travel(&s.Future, &s.Past, "redo") }),
	"pace":   {[]string{"pace"}, (*Session).setPace},
	"set":    {[]string{"set", "run", "suit"}, (*Session).set},
	"load":   {[]string{"experiment"}, (*Session).load},
	"preset": {[]string{"kind"}, (*Session).loadPreset},

	"lesson": {[]string{"name", "markdown", "step"}, (*Session).openLesson},
	"goto":   {[]string{"step"}, (*Session).goToStep},
	"answer": {[]string{"step", "answer"}, (*Session).recordAnswer},
}

func (c Command) apply(s *Session) (notice string, err error) {
	action, ok := actions[c.Text("type")]
	if !ok {
		return "", Refuse(Invalid, `a command's "type" must be one of %s`, strings.Join(slices.Sorted(maps.Keys(actions)), ", "))
	}
	for name := range c {
		if name != "type" && !slices.Contains(action.members, name) {
			return "", Refuse(Invalid, "the command %q takes no %.40q", c.Text("type"), name)
		}
	}
	return action.do(s, c)
}

func (s *Session) stepOnce() error {
	s.playing = false
	if s.training.Done() {
		return nil
	}
	if s.training.StepWork() >= shortStep {
		defer s.job.Leave()
		<-s.job.Ask(s.weight())
	}
	s.step()
	return nil
}

// reset starts again with the settings as they now are. An experiment that nobody has edited here is run
// again as it came, with any changes that it holds.
func (s *Session) reset() error {
	e := s.training.Experiment()
	if s.Present.Edited {
		e = e.From(s.steps())
	}
	if err := s.restart(e); err != nil {
		return err
	}
	s.playing = false
	return nil
}

func (s *Session) setPace(c Command) (string, error) {
	var names []string
	for _, pace := range Paces {
		if pace.Name == c.Text("pace") {
			s.pace.Pace = pace
			s.pace.resume()
			return "", nil
		}
		names = append(names, fmt.Sprintf("%q", pace.Name))
	}
	return "", Refuse(Invalid, `"pace" must be one of %s`, strings.Join(names, ", "))
}

func (s *Session) set(c Command) (string, error) {
	e, members := s.training.Experiment(), maps.Clone(c)
	delete(members, "type")
	delete(members, "suit")
	edit, err := s.manager.finderOf(s.owner).ParseEdit(members, len(e.Runs))
	if err != nil {
		return "", AsInvalid(err)
	}
	if suit, ok := c["suit"]; ok && json.Unmarshal(suit, &edit.Suit) != nil {
		return "", Refuse(Invalid, `"suit" must be true or false`)
	}
	outcome, err := e.Edit(s.steps(), edit)
	if err != nil {
		return "", AsInvalid(err)
	}
	if outcome.Restart {
		return outcome.Notice, s.restart(outcome.Experiment)
	}
	if edit.Set["rate"] != nil && s.training.Diverged(edit.Run) { // which no new rate can revive
		return "A run had diverged, so training starts again at the new rate.", s.restart(outcome.Experiment.From(s.steps()))
	}
	s.training.Follow(outcome.Experiment)
	_, renames := edit.Set["name"]
	s.Present.Edited = s.Present.Edited || !renames || len(edit.Set) > 1
	return outcome.Notice, nil
}

func (s *Session) load(c Command) (string, error) {
	e, err := s.manager.finderOf(s.owner).Parse(c["experiment"])
	if err != nil {
		return "", AsInvalid(err)
	}
	return "", s.restart(e)
}

func (s *Session) loadPreset(c Command) (string, error) {
	preset := s.training.Experiment().Preset(c.Text("kind"))
	if preset.Kind != c.Text("kind") {
		return "", Refuse(Invalid, "this data has no preset of the kind %.40q", c.Text("kind"))
	}
	return preset.Note, s.restart(preset.Experiment)
}
