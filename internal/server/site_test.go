package server

import (
	"bytes"
	"image/png"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"testing"
)

func TestOnlyTheServersOwnNamesAreAnswered(t *testing.T) {
	public, _ := url.Parse("https://class.example/playground/")
	b := startAt(t, Site{Public: public})
	for host, want := range map[string]int{
		"localhost:8080": 200, "192.168.1.7:8080": 200, "[::1]": 200, "laptop.local": 200, "CLASS.example": 200,
		"rebound.example": 403, "127.0.0.1.rebound.example": 403, "localhost.rebound.example:80": 403,
	} {
		request := b.request(http.MethodGet, "/", "")
		request.Host = host
		a := b.send(request)
		if cookie := a.header.Get("Set-Cookie"); a.status != want || strings.Contains(cookie, "Path=/playground/") != (host == "CLASS.example") {
			t.Errorf("%s gives %d, and the cookie %q", host, a.status, cookie)
		}
	}
	if _, status := b.dial(b.create()+"/stream", http.Header{"Origin": {"https://class.example"}}); status != http.StatusSwitchingProtocols {
		t.Errorf("the public page's socket gets %d", status)
	}
}

func TestOtherDevicesAreGivenOnlyAddressesThatTheyCanReach(t *testing.T) {
	for listening, want := range map[string][]string{"127.0.0.1:80": {}, "[::1]:80": {}, "10.1.2.3:81": {"http://10.1.2.3:81/"}} {
		if got := (Site{Listening: netip.MustParseAddrPort(listening)}).Addresses(); !slices.Equal(got, want) {
			t.Errorf("%s gives %v", listening, got)
		}
	}
	b := start(t)
	code, err := png.Decode(bytes.NewReader(b.ask("/api/qr.png?text=" + strings.Repeat("x", 1000)).body))
	if err != nil || (code.Bounds().Dx()-17)%4 != 0 || b.ask("/api/qr.png?text="+strings.Repeat("x", 1001)).status != 400 {
		t.Errorf("the QR code gives %v", err)
	}
}

func TestHealthCountsSessionsAndHeadersAreBounded(t *testing.T) {
	b := start(t)
	b.create()
	if a := b.ask("/healthz"); a.status != 200 || a.json["sessions"] != 1.0 || !strings.Contains(a.header.Get("Content-Security-Policy"), "default-src 'self'") {
		t.Errorf("got %d %s", a.status, a.body)
	}
	if a := b.ask("/healthz?" + strings.Repeat("x", 2*maxHeaderBytes)); a.status != http.StatusRequestHeaderFieldsTooLarge {
		t.Errorf("a long address gives %d", a.status)
	}
}

func TestSessionsAreListedRenamedAndDeleted(t *testing.T) {
	b := start(t)
	path := b.create()
	v, _ := b.dial(path+"/stream?figures=none", nil)
	v.next()
	for _, c := range []struct {
		who          browser
		method, body string
		want         int
	}{
		{b.stranger(), "PATCH", `{"name": "theirs"}`, 403}, {b.stranger(), "DELETE", "", 403},
		{b, "PATCH", `{"name": 5}`, 400}, {b, "PATCH", `{"name": "<mine>"}`, 204},
	} {
		if a := c.who.send(b.request(c.method, path, c.body)); a.status != c.want {
			t.Errorf("%s %s gives %d %s", c.method, c.body, a.status, a.body)
		}
	}
	if list := b.ask("/api/sessions").body; !bytes.Contains(list, []byte("mine")) || len(b.stranger().ask("/api/sessions").body) > 3 {
		t.Errorf("the list is %s", list)
	}
	if a := b.send(b.request("DELETE", path, "")); a.status != 204 || b.ask(path).status != 404 || len(b.ask("/api/sessions").body) > 3 {
		t.Errorf("deleting gives %d %s", a.status, a.body)
	}
	v.untilClosed()
}
