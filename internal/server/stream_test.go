package server

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/png"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
)

type viewer struct {
	*websocket.Conn
	t *testing.T
}

func (b browser) dial(path string, header http.Header) (viewer, int) {
	conn, response, err := (&websocket.Dialer{Jar: b.Jar}).Dial("ws"+strings.TrimPrefix(b.url, "http")+path, header)
	if response == nil {
		b.t.Fatal(err)
	}
	defer response.Body.Close()
	if conn != nil {
		b.t.Cleanup(func() { conn.Close() })
	}
	return viewer{conn, b.t}, response.StatusCode
}

func (v viewer) say(text string) {
	if err := v.WriteMessage(websocket.TextMessage, []byte(text)); err != nil {
		v.t.Fatal(err)
	}
}

// next returns the next message. A frame's PNG is decoded, and its width added as "dots".
func (v viewer) next() (message map[string]any) {
	v.t.Helper()
	_ = v.SetReadDeadline(time.Now().Add(time.Minute))
	_, data, err := v.ReadMessage()
	if err != nil || json.Unmarshal(data, &message) != nil {
		v.t.Fatalf("read %.40q, %v", data, err)
	}
	if message["type"] == "frame" {
		kind, data, _ := v.ReadMessage()
		picture, err := png.Decode(bytes.NewReader(data))
		if err != nil || kind != websocket.BinaryMessage {
			v.t.Fatalf("a frame is followed by %.40q", data)
		}
		message["dots"] = picture.Bounds().Dx()
	}
	return message
}

func (v viewer) until(name string, value any) (message map[string]any) {
	v.t.Helper()
	for message == nil || message[name] != value {
		message = v.next()
	}
	return message
}

func TestStepsAndFramesStreamToTheEnd(t *testing.T) {
	b := start(t)
	v, _ := b.dial(b.create()+"/stream", nil)
	v.say(`{"type": "pace", "pace": "full"}`)
	v.say(`{"type": "play"}`)
	for waiting := map[any]bool{"filters": true, "triples": true, "loss": true, "finished": true}; len(waiting) > 0; {
		message := v.until("step", 50.0)
		delete(waiting, message["name"])
		delete(waiting, message["status"])
	}
}

func TestAViewerChoosesFiguresButCannotCommand(t *testing.T) {
	b := start(t)
	path := b.create()
	v, _ := b.stranger().dial(path+"/stream?figures=none", nil)
	v.say(`{"type": "play", "ref": 7}`)
	if message := v.until("ref", 7.0); message["status"] != 403.0 {
		t.Errorf("the answer is %v", message)
	}
	for _, width := range []int{200, 300} {
		v.say(fmt.Sprintf(`{"type": "watch", "id": "mine", "figure": {"name": "loss", "width": %d, "height": 150, "density": 2}}`, width))
		if frame := v.until("type", "frame"); frame["id"] != "mine" || frame["dots"] != 2*width || frame["alt"] == "" {
			t.Errorf("the frame is %v", frame)
		}
	}
	for text, want := range map[string]string{
		`not JSON`: "broken",
		`{"type": "watch", "figure": {"name": "loss"}}`:                      `"id"`,
		`{"type": "watch", "id": "x", "figure": {"name": "loss", "run": 5}}`: `"run"`,
		`{"type": "watch", "id": "y", "figure": {"size": 5}}`:                `"size"`,
	} {
		v.say(text)
		if message := v.until("type", "error"); !strings.Contains(message["error"].(string), want) {
			t.Errorf("%s gives %v", text, message)
		}
	}
	for id := range maxFeeds - 1 { // "mine" and "x" count too
		v.say(fmt.Sprintf(`{"type": "watch", "ref": %d, "id": "%[1]d", "figure": {"name": "clean", "width": 20}}`, id))
	}
	if message := v.until("type", "error"); message["ref"] != float64(maxFeeds-2) {
		t.Errorf("the limit on figures gives %v", message)
	}
	if a := b.ask(path); a.json["status"] != "paused" {
		t.Errorf("the session is %s", a.json["status"])
	}
}

func TestAStalledViewerGetsTheNewestFrameAndNoBacklog(t *testing.T) {
	b := start(t)
	path := b.create()
	v, _ := b.dial(path+"/stream", nil)
	for range 40 {
		b.ask(path+"/commands", `{"type": "step"}`)
	}
	frames := 1
	for v.until("name", "filters")["step"] != 40.0 {
		frames++
	}
	if frames > 2 {
		t.Errorf("it took %d frames to catch up", frames)
	}
}

func TestADroppedSocketRejoins(t *testing.T) {
	b := start(t)
	path := b.create()
	first, _ := b.dial(path+"/stream", nil)
	first.say(`{"type": "step", "ref": "a"}`)
	first.until("ref", "a")
	first.Close()
	second, _ := b.dial(path+"/stream", nil)
	if state := second.until("type", "state"); state["step"] != 1.0 || state["owner"] != true {
		t.Errorf("it rejoins at %v", state)
	}
}

func TestOtherSitesCannotOpenTheSocket(t *testing.T) {
	b := start(t)
	if _, status := b.dial(b.create()+"/stream", http.Header{"Origin": {"https://elsewhere.example"}}); status != http.StatusForbidden {
		t.Errorf("got %d", status)
	}
}

func (v viewer) untilClosed() {
	v.t.Helper()
	_ = v.SetReadDeadline(time.Now().Add(time.Minute))
	var err error
	for err == nil {
		_, _, err = v.ReadMessage()
	}
	if os.IsTimeout(err) {
		v.t.Error("the socket stays open")
	}
}

func TestAMessagePastTheLimitClosesTheSocket(t *testing.T) {
	b := start(t)
	v, _ := b.dial(b.create()+"/stream?figures=none", nil)
	v.say(strings.Repeat(" ", maxMessageBytes))
	v.until("type", "error")
	_ = v.WriteMessage(websocket.TextMessage, make([]byte, maxMessageBytes+1)) // which may be cut off
	v.untilClosed()
}

func TestAViewerWhoNeverAnswersPingsCannotPileUpFeeds(t *testing.T) {
	b := start(t)
	v, _ := b.dial(b.create()+"/stream?figures=none", nil)
	v.until("type", "state")
	v.SetPingHandler(func(string) error { return nil })
	for n := 0; ; n++ {
		v.say(`{"type": "watch", "id": "a", "figure": {"name": "clean", "width": 20}}`)
		message := v.next()
		if refused := message["type"] == "error"; refused != (n == 4*maxFeeds) {
			t.Fatalf("watch %d gives %v", n, message)
		} else if refused {
			return
		}
		v.say(`{"type": "watch", "id": "a"}`)
	}
}

const maxFeeds, messagesPerSecond, messageBurst = 48, 2000, 2000 // as the docs promise
