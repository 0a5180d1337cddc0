package server

import (
	"bytes"
	"encoding/json"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"strings"
	"testing"
)

func sizeOf(file []byte) image.Point {
	config, _ := png.DecodeConfig(bytes.NewReader(file))
	return image.Pt(config.Width, config.Height)
}

func TestAPictureComesBackAtItsOwnSizeAndToItsOwnerAlone(t *testing.T) {
	teacher := start(t)
	session, student := teacher.create(), teacher.stranger()
	held := student.ask("/api/pictures", flatPicture(301, 203, color.Gray{90}))
	if held.status != http.StatusCreated || held.json["estimate"] != "hardly any noise" {
		t.Fatalf("sending it gives %d %s", held.status, held.body)
	}
	id := held.json["id"].(string)
	path := session + "/pictures/" + id
	for options, want := range map[string]image.Point{"": {301, 203}, `?method="median"&shrink=2`: {151, 102}, "?run=1&region=[290,3,11,40]": {11, 40}} {
		if a := student.ask(path + "/cleaned.png" + options); sizeOf(a.body) != want {
			t.Errorf("%s gives %d %.80s", options, a.status, a.body)
		}
	}
	for _, a := range []answer{teacher.ask(path), teacher.ask(path + "/cleaned.png"), teacher.send(teacher.request(http.MethodDelete, "/api/pictures/"+id, ""))} {
		if a.status != http.StatusNotFound {
			t.Errorf("another visitor gets %d", a.status)
		}
	}
	if a := student.send(student.request(http.MethodDelete, "/api/pictures/"+id, "")); a.status != http.StatusNoContent || student.ask(path).status != http.StatusNotFound {
		t.Errorf("deleting it gives %d", a.status)
	}
}

func TestOnlyAddedNoiseIsScored(t *testing.T) {
	b := start(t)
	path := b.create() + "/pictures/" + b.ask("/api/pictures?sample=true", "").json["id"].(string) + `/cleaned.png?progress=true&method="input"`
	for options, scored := range map[string]bool{"": false, "&level=0.1": true} {
		body := b.ask(path + options).body
		start := bytes.Index(body, []byte("\x89PNG"))
		lines := bytes.Split(bytes.TrimSpace(body[:start]), []byte("\n"))
		var last struct{ PSNR *float64 }
		if err := json.Unmarshal(lines[len(lines)-1], &last); err != nil || (last.PSNR != nil) != scored || sizeOf(body[start:]) != image.Pt(512, 512) {
			t.Errorf("%q gives %s", options, lines)
		} else if scored && (*last.PSNR < 20 || *last.PSNR > 20.6) { // 20 dB, less what is clipped
			t.Errorf("σ = 0.1 scores %v dB", *last.PSNR)
		}
	}
}

func TestANetworkThatDoesNotSuitComesWithAnOfferThatDoes(t *testing.T) {
	b := start(t)
	picture := "/pictures/" + b.ask("/api/pictures?sample=true", "").json["id"].(string)
	digits := "/api/sessions/" + b.ask("/api/sessions", `{"dataset": "fashion", "layers": [2]}`).json["id"].(string)
	if a := b.ask(digits + picture + "/cleaned.png"); a.status != http.StatusBadRequest || !strings.Contains(string(a.body), "28×28") {
		t.Errorf("a network of clothes gives %d %.80s", a.status, a.body)
	}
	for _, options := range []string{"", "?level=0.2", `?noise="salt-and-pepper"&level=0.1`} {
		verdict := b.ask(digits + picture + options)
		offer, _ := json.Marshal(verdict.json["offer"])
		after := b.ask("/api/sessions/" + b.ask("/api/sessions", string(offer)).json["id"].(string) + picture + options)
		if verdict.json["cleans"] != false || after.json["cleans"] != true || after.json["misfit"] != nil {
			t.Errorf("%q gives %.200s, and its offer %.200s", options, verdict.body, after.body)
		}
	}
}

func TestBadCleaningIsRefusedByName(t *testing.T) {
	b := start(t)
	path := b.create() + "/pictures/" + b.ask("/api/pictures", flatPicture(30, 20, color.Gray{90})).json["id"].(string) + "/cleaned.png?"
	for options, want := range map[string]string{
		"region=[0,0,31,1]": "region", "region=[5,5,-2,-2]": "region", "region=[9223372036854775807,0,5,5]": "region", "shrink=0": "shrink", "shrink=65": "shrink",
		"run=2": "run", "level=1.1": "level", `noise="pink"`: "noise", `method="magic"`: "method", "method=blur": "JSON", "zoom=2": "zoom", "step=-2": "step",
	} {
		if a := b.ask(path + options); a.status != http.StatusBadRequest || !strings.Contains(string(a.body), want) {
			t.Errorf("%s gives %d %.80s", options, a.status, a.body)
		}
	}
	if a := b.ask("/api/pictures", "words"); a.status != http.StatusBadRequest || !strings.Contains(string(a.body), "not a PNG") {
		t.Errorf("text gives %d %s", a.status, a.body)
	}
}
