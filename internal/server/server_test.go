package server

import (
	"bytes"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/host"
	"autoencoder-playground/internal/store/bolt"
	"autoencoder-playground/internal/train/traintest"
)

const quick = `{"dataset": "photos", "patch": 6, "train_size": 640, "holdout": 100, "runs": [{"layers": [3]}, {"layers": [9]}]}`

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("autoencoder-playground/internal/parallel.(*helper).serve"))
}

type failOnWrite struct{ t *testing.T }

func (f failOnWrite) Write(line []byte) (int, error) {
	f.t.Errorf("the server logged %s", line)
	return len(line), nil
}

// browser is a visitor with cookies of their own.
type browser struct {
	*http.Client
	t   *testing.T
	url string
}

func start(t *testing.T) browser { return startAt(t, Site{}) }

func startAt(t *testing.T, site Site) browser {
	slog.SetDefault(slog.New(slog.NewTextHandler(failOnWrite{t}, nil)))
	file, saved, err := bolt.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	sessions, server := host.New(saved, traintest.Loader, host.DefaultLimits, nil), httptest.NewUnstartedServer(nil)
	server.Config = New(sessions, site, file.TemporaryFile)
	server.Start()
	t.Cleanup(func() {
		sessions.Close()
		server.Close()
		file.Close()
	})
	return browser{t: t, url: server.URL}.stranger()
}

func (b browser) stranger() browser {
	jar, _ := cookiejar.New(nil)
	return browser{&http.Client{Jar: jar}, b.t, b.url}
}

type answer struct {
	status int
	header http.Header
	body   []byte
	json   map[string]any
}

// ask sends a GET, or a POST if there is a body.
func (b browser) ask(path string, body ...string) answer {
	b.t.Helper()
	if len(body) > 0 {
		return b.send(b.request(http.MethodPost, path, body[0]))
	}
	return b.send(b.request(http.MethodGet, path, ""))
}

func (b browser) request(method, path, body string) *http.Request {
	request, _ := http.NewRequestWithContext(b.t.Context(), method, b.url+path, strings.NewReader(body))
	return request
}

func (b browser) send(request *http.Request) answer {
	b.t.Helper()
	response, err := b.Do(request)
	if err != nil {
		b.t.Fatal(err)
	}
	defer response.Body.Close()
	a := answer{status: response.StatusCode, header: response.Header}
	a.body, _ = io.ReadAll(response.Body)
	_ = json.Unmarshal(a.body, &a.json)
	return a
}

func (b browser) create() (path string) {
	b.t.Helper()
	a := b.ask("/api/sessions", quick)
	if a.status != http.StatusCreated || a.json["status"] != "paused" {
		b.t.Fatalf("creating a session gives %d %s", a.status, a.body)
	}
	return "/api/sessions/" + a.json["id"].(string)
}

func TestOnlyTheOwnerChangesASessionAndAnyoneWatches(t *testing.T) {
	teacher := start(t)
	if cookie := teacher.ask("/").header.Get("Set-Cookie"); !strings.Contains(cookie, "HttpOnly") {
		t.Errorf("the cookie is %q", cookie)
	}
	first, second := teacher.create(), teacher.create()
	student := teacher.stranger()
	for range 2 { // without a cookie, then with one of their own
		if a := student.ask(first+"/commands", `{"type": "step"}`); a.status != http.StatusForbidden {
			t.Errorf("a student's command gives %d", a.status)
		}
		student.create()
	}
	if a := teacher.ask(first+"/commands", `{"type": "step"}`); a.json["images"] != 64.0 {
		t.Errorf("the teacher's step gives %s", a.body)
	}
	if a := student.ask(first); a.json["images"] != 64.0 || a.json["owner"] != false {
		t.Errorf("the student sees %s", a.body)
	}
	if a := teacher.ask(second); a.json["images"] != 0.0 || a.json["owner"] != true {
		t.Errorf("the teacher's other session is %s", a.body)
	}
}

func TestOtherSitesCannotSendCommands(t *testing.T) {
	b := start(t)
	request := b.request(http.MethodPost, b.create()+"/commands", `{"type": "play"}`)
	request.Header.Set("Origin", "https://elsewhere.example")
	if a := b.send(request); a.status != http.StatusForbidden {
		t.Errorf("got %d %s", a.status, a.body)
	}
}

func TestErrorsAreJSONThatNamesTheCause(t *testing.T) {
	b := start(t)
	path := b.create()
	for _, c := range []struct {
		got    answer
		status int
		want   string
	}{
		{b.ask("/api/sessions", ``), 400, "empty"},
		{b.ask("/api/sessions", `{"level": NaN}`), 400, `"level"`},
		{b.ask("/api/sessions", `{"colour": "red"}`), 400, `"colour"`},
		{b.ask("/api/sessions", `{}`+strings.Repeat(" ", config.MaxBytes-1)), 400, "at most"},
		{b.ask("/api/sessions/unknown"), 404, "no such session"},
		{b.ask("/api/nothing"), 404, "not found"},
		{b.ask(path+"/commands", `{"type": "set", "set": {"rate": 0}}`), 400, `"rate"`},
		{b.ask(path+"/commands", `play`), 400, "broken"},
		{b.ask(path + "/commands"), 405, "not allowed"},
		{b.ask(path + "/stream"), 400, "WebSocket"},
		{b.ask(path + "/figures/nothing.png"), 404, "filters"},
		{b.ask(path + "/figures/loss.gif"), 404, ".svg"},
		{b.ask(path + "/figures/loss.png?run=2"), 400, `"run"`},
		{b.ask(path + "/figures/loss.png?run=first"), 400, `"run"`},
		{b.ask(path + "/figures/loss.png?width=NaN"), 400, `"width"`},
		{b.ask(path + "/figures/loss.png?width=99999"), 400, `"width"`},
	} {
		if message, _ := c.got.json["error"].(string); c.got.status != c.status || !strings.Contains(message, c.want) {
			t.Errorf("got %d %s, want %d with %s", c.got.status, c.got.body, c.status, c.want)
		}
	}
}

func TestFiguresDownloadInEveryFormat(t *testing.T) {
	b := start(t)
	path := b.create()
	for _, name := range []string{"filters", "triples", "loss", "bottleneck"} {
		for extension, want := range map[string][2]string{"png": {"image/png", "\x89PNG"}, "svg": {"image/svg+xml", "<?xml"}, "pdf": {"application/pdf", "%PDF"}} {
			address := path + "/figures/" + name + "." + extension
			all, one := b.ask(address), b.ask(address+"?run=1")
			if one.status != 200 || all.header.Get("Content-Type") != want[0] || !bytes.HasPrefix(all.body, []byte(want[1])) || bytes.Equal(all.body, one.body) {
				t.Errorf("%s.%s is %s %.20q, and for one run %d", name, extension, all.header.Get("Content-Type"), all.body, one.status)
			}
		}
	}
}
