package rig

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"sync"

	"github.com/gorilla/websocket"

	"autoencoder-playground/web"
)

// Opening is the experiment that the page opens with.
const Opening = `{"runs": [{"layers": [2]}, {"layers": [8]}, {"layers": [32]}, {"layers": [128]}]}`

// opening is what the page watches at 1440×900: an id, a figure, a run, a width and a height.
var opening = [][5]any{
	{"clean", "clean", 2, 116, 112}, {"noisy", "noisy", 2, 140, 112}, {"code", "code", 2, 140, 112}, {"answer", "answer", 2, 116, 112},
	{"triples", "triples", -1, 650, 350}, {"loss", "loss", -1, 434, 350},
	{"filters 0", "filters", 0, 270, 130}, {"filters 1", "filters", 1, 270, 130}, {"filters 2", "filters", 2, 270, 130}, {"filters", "filters", 3, 270, 130},
}

// Message is what the benchmarks read of an answer, a state or a frame.
type Message struct {
	Type, ID, Alt, Error string
	Status               any
	Ref, Revision, Step  int
	Images, Epoch        float64
	Owner                bool
	Runs                 []struct {
		PSNR    float64
		Figures []string
	}
	Experiment           json.RawMessage
	Goroutines, Sessions int
}

// Refusal is an answer with a status of 400 or more.
type Refusal struct {
	Status int
	Words  string
}

func (r Refusal) Error() string { return fmt.Sprint(r.Status, " ", r.Words) }

// Visitor is a browser, with a cookie and connections of its own.
type Visitor struct {
	*http.Client
	Host string
}

// NewVisitor has no cookie yet.
func NewVisitor(host string) Visitor {
	return Visitor{&http.Client{Jar: Must(cookiejar.New(nil)), Transport: &http.Transport{}}, host}
}

// Fetch returns the body of an answer.
func (v Visitor) Fetch(method, path, mediaType string, body []byte) ([]byte, error) {
	request := Must(http.NewRequest(method, "http://"+v.Host+path, bytes.NewReader(body)))
	request.Header.Set("Content-Type", mediaType)
	response, err := v.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= 400 {
		return nil, Refusal{response.StatusCode, string(answer)}
	}
	return answer, err
}

// Ask sends a GET, or a POST if there is a body.
func (v Visitor) Ask(path, body string) (answer Message, err error) {
	text, err := v.Fetch(map[bool]string{true: "GET", false: "POST"}[body == ""], path, "application/json", []byte(body))
	if err == nil {
		err = json.Unmarshal(text, &answer)
	}
	return answer, err
}

// Upload sends one file.
func (v Visitor) Upload(name string, content []byte) (answer Message, err error) {
	var form bytes.Buffer
	writer := multipart.NewWriter(&form)
	Must(Must(writer.CreateFormFile("file", name)).Write(content))
	Must(0, writer.Close())
	text, err := v.Fetch("POST", "/api/uploads", writer.FormDataContentType(), form.Bytes())
	if err == nil {
		err = json.Unmarshal(text, &answer)
	}
	return answer, err
}

// IDXHeader is the start of an IDX file of bytes.
func IDXHeader(sizes ...int) []byte {
	header := []byte{0, 0, 8, byte(len(sizes))}
	for _, size := range sizes {
		header = binary.BigEndian.AppendUint32(header, uint32(size))
	}
	return header
}

// LoadPage fetches the files that the page opens with.
func (v Visitor) LoadPage() error {
	for _, path := range append([]string{"", "api/catalogue"}, web.Assets()...) {
		if strings.HasPrefix(path, "vendor/") {
			continue
		}
		if _, err := v.Fetch("GET", "/"+path, "", nil); err != nil {
			return err
		}
	}
	return nil
}

// Viewer is a session's stream.
type Viewer struct {
	*websocket.Conn
	writing sync.Mutex
	text    bytes.Buffer
}

// Watch opens a session's stream with the page's opening figures.
func (v Visitor) Watch(id string, density float64) (*Viewer, error) {
	conn, _, err := (&websocket.Dialer{Jar: v.Jar, ReadBufferSize: 64 << 10}).Dial("ws://"+v.Host+"/api/sessions/"+id+"/stream?figures=none", nil) //nolint:bodyclose // gorilla does
	viewer := &Viewer{Conn: conn}
	for _, f := range opening {
		if err == nil {
			err = viewer.Send(`{"type": "watch", "id": %q, "figure": {"name": %q, "run": %d, "width": %d, "height": %d, "density": %v, "type": 12, "bare": true}}`, append(f[:], density)...)
		}
	}
	return viewer, err
}

// Send writes a command.
func (v *Viewer) Send(format string, values ...any) error {
	v.writing.Lock()
	defer v.writing.Unlock()
	return v.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, format, values...))
}

// NextText returns the next message that is no picture. It is good until the next call.
func (v *Viewer) NextText() ([]byte, error) {
	for {
		kind, message, err := v.NextReader()
		if err != nil {
			return nil, err
		}
		v.text.Reset()
		if _, err := v.text.ReadFrom(message); err != nil || kind == websocket.TextMessage {
			return v.text.Bytes(), err
		}
	}
}

// FrameID returns the id of a frame, or "". It reads no further, since the visitors share the server's cores.
func FrameID(text []byte) string {
	rest, isFrame := bytes.CutPrefix(text, []byte(`{"type":"frame","id":"`))
	if id, _, _ := bytes.Cut(rest, []byte(`"`)); isFrame {
		return string(id)
	}
	return ""
}

// Until reads messages until one is the awaited.
func (v *Viewer) Until(reached func(Message) bool) Message {
	for {
		var m Message
		if json.Unmarshal(Must(v.NextText()), &m) == nil && reached(m) {
			return m
		}
	}
}
