package session

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/errs"
)

// Command is a JSON object whose "type" says what to do.
type Command map[string]json.RawMessage

// ParseCommand reads a command. What it asks for is checked when it is carried out.
func ParseCommand(text []byte) (Command, error) {
	members, err := config.Members(text, "a command")
	return members, errs.AsInvalid(err)
}

// Text returns a member that is a string, or "".
func (c Command) Text(name string) (text string) {
	_ = json.Unmarshal(c[name], &text)
	return text
}

// index returns a member that is a whole number below a count, or 0 if there is none.
func (c Command) index(name string, count int) (index int, err error) {
	if raw, given := c[name]; given && json.Unmarshal(raw, &index) != nil || index < 0 || index >= count {
		return 0, errs.New(errs.Invalid, `%q must be a whole number from 0 to %d`, name, count-1)
	}
	return index, nil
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
	"play":  simply(func(s *Session) error { s.Playing = true; return nil }),
	"pause": simply(func(s *Session) error { s.Playing = false; return nil }),
	"keep":  simply(func(*Session) error { return nil }),
	"step":  simply((*Session).stepOnce),
	"undo":  simply(func(s *Session) error { return s.travel(&s.Past, &s.Future, "undo") }),
	"redo":  simply(func(s *Session) error { return s.travel(&s.Future, &s.Past, "redo") }),
	"pace":  {[]string{"pace"}, (*Session).setPace},

	"reset":   {[]string{"present"}, (*Session).reset},
	"set":     {[]string{"set", "run", "suit"}, (*Session).set},
	"load":    {[]string{"experiment"}, (*Session).load},
	"preset":  {[]string{"kind"}, (*Session).loadPreset},
	"compare": {[]string{"setting", "run"}, replaceRuns(config.Experiment.Compare)},
	"add":     {[]string{"setting", "run"}, replaceRuns(config.Experiment.Add)},
	"remove":  {[]string{"run"}, (*Session).remove},
	"remedy":  {[]string{"runs"}, (*Session).remedy},

	"lesson": {[]string{"name", "markdown", "step", "afresh"}, (*Session).openLesson},
	"goto":   {[]string{"step"}, (*Session).goToStep},
	"answer": {[]string{"step", "answer"}, (*Session).recordAnswer},
}

// Do carries out a command, and returns anything that its sender should be told.
func (s *Session) Do(c Command) (notice string, err error) {
	action, ok := actions[c.Text("type")]
	if !ok {
		return "", errs.New(errs.Invalid, `a command's "type" must be one of %s`, strings.Join(slices.Sorted(maps.Keys(actions)), ", "))
	}
	for name := range c {
		if name != "type" && !slices.Contains(action.members, name) {
			return "", errs.New(errs.Invalid, "the command %q takes no %.40q", c.Text("type"), name)
		}
	}
	return s.change(func() (string, error) { return action.do(s, c) })
}

func (s *Session) change(do func() (notice string, err error)) (notice string, err error) {
	if err := s.Load(); err != nil {
		return "", err
	}
	wasRunning := s.Running()
	if notice, err = do(); err != nil {
		return "", err
	}
	if s.Revision++; !wasRunning {
		s.pace.resume()
	}
	s.training.Observe()
	return notice, nil
}

func (s *Session) stepOnce() error {
	if !s.training.Done() {
		if err := s.host.Yield(); err != nil {
			return err
		}
		s.step(false)
	}
	s.Playing = false
	return nil
}
