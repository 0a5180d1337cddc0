package web_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"testing"
)

// startWebKit starts WebKitGTK, which has Safari's engine. It cannot run without a screen, so it gets a virtual one.
func startWebKit(t *testing.T) driver {
	screen := program(t, []string{"Xvfb"}, "-displayfd", "1", "-screen", "0", "1600x1200x24", "-nolisten", "tcp")
	home, port := t.TempDir(), freePort(t)
	server := program(t, []string{"WebKitWebDriver"}, fmt.Sprint("--port=", port))

	output, err := screen.StdoutPipe()
	check(t, err)
	check(t, screen.Start())
	var display string
	_, err = fmt.Fscan(output, &display)
	check(t, err)
	server.Env = append(os.Environ(), "DISPLAY=:"+display, "GDK_BACKEND=x11", "HOME="+home,
		// With no GPU it otherwise crashes, or draws no figures.
		"WEBKIT_DISABLE_COMPOSITING_MODE=1", "WEBKIT_DISABLE_DMABUF_RENDERER=1", "WEBKIT_SKIA_ENABLE_CPU_RENDERING=1")
	check(t, server.Start())

	address := fmt.Sprintf("http://127.0.0.1:%d/session", port)
	var session struct{ SessionID string }
	check(t, json.Unmarshal(eventually(t, func() (json.RawMessage, error) {
		return askWebDriver(http.MethodPost, address, object{"capabilities": object{}})
	}), &session))
	address += "/" + session.SessionID
	t.Cleanup(func() { _, _ = askWebDriver(http.MethodDelete, address, object{}) }) // it ends with its screen in any case
	return &webDriver{t: t, folder: home, send: func(c command, parameters object) (json.RawMessage, error) {
		return askWebDriver(http.MethodPost, address+"/"+c.path, parameters)
	}}
}

func freePort(t *testing.T) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

func askWebDriver(method, address string, parameters object) (json.RawMessage, error) {
	body, err := json.Marshal(parameters)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequest(method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Timeout: patience}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var answer struct{ Value json.RawMessage }
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil || response.StatusCode == http.StatusOK {
		return answer.Value, err
	}
	return nil, fmt.Errorf("%s: %s", response.Status, answer.Value)
}
