package web_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// These let it choose its port, and save files without asking or showing.
const firefoxPreferences = `user_pref("marionette.port", 0);
user_pref("browser.download.folderList", 2);
user_pref("browser.download.dir", %q);
user_pref("browser.download.alwaysOpenPanel", false);
user_pref("pdfjs.disabled", true);
`

func startFirefox(t *testing.T) driver {
	profile, downloads := t.TempDir(), t.TempDir()
	check(t, os.WriteFile(filepath.Join(profile, "user.js"), fmt.Appendf(nil, firefoxPreferences, downloads), 0o600))
	firefox := program(t, []string{"firefox", "firefox-esr"}, "--headless", "--marionette", "--no-remote", "--profile", profile)
	check(t, firefox.Start())
	conn := eventually(t, func() (net.Conn, error) {
		port, _ := os.ReadFile(filepath.Join(profile, "MarionetteActivePort")) // without which dialling fails
		return net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
	})
	m := marionette{conn, bufio.NewReader(conn)}
	t.Cleanup(func() {
		_, _ = m.call("Marionette:Quit", object{}) // it is interrupted next in any case
		_, _ = io.Copy(io.Discard, conn)
		conn.Close()
	})
	check(t, m.read(&object{})) // its greeting
	w := &webDriver{t: t, folder: downloads, send: func(c command, parameters object) (json.RawMessage, error) {
		return m.call("WebDriver:"+c.name, parameters)
	}}
	w.must(command{name: "NewSession"}, object{})
	return w
}

// marionette is Firefox's own form of WebDriver, which needs no other program. A message is its length, a colon and JSON.
type marionette struct {
	conn   net.Conn
	reader *bufio.Reader
}

func (m marionette) call(name string, parameters object) (json.RawMessage, error) {
	const request, id = 0, 1
	message, err := json.Marshal([]any{request, id, name, parameters})
	if err != nil {
		return nil, err
	}
	_ = m.conn.SetDeadline(time.Now().Add(patience)) // failures show in the reading
	_, _ = fmt.Fprintf(m.conn, "%d:%s", len(message), message)
	var failure struct{ Message string }
	var result struct{ Value json.RawMessage }
	if err := m.read(&[]any{nil, nil, &failure, &result}); err != nil || failure.Message == "" {
		return result.Value, err
	}
	return nil, errors.New(failure.Message)
}

func (m marionette) read(into any) error {
	var length int
	if _, err := fmt.Fscanf(m.reader, "%d:", &length); err != nil {
		return err
	}
	message := make([]byte, length)
	if _, err := io.ReadFull(m.reader, message); err != nil {
		return err
	}
	return json.Unmarshal(message, into)
}
