package server

import (
	"archive/zip"
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"autoencoder-playground/internal/importer"
	"autoencoder-playground/internal/session"
)

func flatPicture(width, height int, ink color.Color) string {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(picture, picture.Rect, image.NewUniform(ink), image.Point{}, draw.Src)
	var file strings.Builder
	_ = png.Encode(&file, picture)
	return file.String()
}

func (b browser) uploading(files map[string]string) *http.Request {
	var body strings.Builder
	form := multipart.NewWriter(&body)
	for name, content := range files {
		part, _ := form.CreateFormFile("file", name)
		_, _ = part.Write([]byte(content))
	}
	form.Close()
	request := b.request(http.MethodPost, "/api/uploads", body.String())
	request.Header.Set("Content-Type", form.FormDataContentType())
	return request
}

func redsAndBlues() map[string]string {
	files := map[string]string{"pets/notes.txt": "Dear reader"}
	for i := range uint8(6) {
		files[fmt.Sprintf("pets/red/%d.png", i)] = flatPicture(5, 4, color.RGBA{200 + i, 0, 0, 255})
		files[fmt.Sprintf("pets/blue/%d.png", i)] = flatPicture(5, 4, color.RGBA{0, 0, 200 + i, 255})
	}
	return files
}

func TestAnUploadIsPreviewedTrainedOnAndCopiedOnlyByThoseWhoMay(t *testing.T) {
	teacher := start(t)
	a := teacher.send(teacher.uploading(redsAndBlues()))
	if a.status != http.StatusCreated || a.json["count"] != 12.0 || a.json["name"] != "pets" || fmt.Sprint(a.json["classes"]) != "[map[count:6 name:blue] map[count:6 name:red]]" {
		t.Fatalf("got %d %s", a.status, a.body)
	}
	id, student := a.json["id"].(string), teacher.stranger()
	path, experiment := "/api/uploads/"+id, `{"dataset": "`+id+`", "transpose": true}`
	plain, inverted := teacher.ask(path+"/preview.png"), teacher.ask(path+"/preview.png?invert=true")
	if plain.status != 200 || inverted.status != 200 || bytes.Equal(plain.body, inverted.body) || teacher.ask(path+"?size=65").status != 400 {
		t.Errorf("the previews give %d and %d", plain.status, inverted.status)
	}
	if student.ask(path).status != 404 || student.ask(path+"/preview.png").status != 404 || student.ask("/api/sessions", experiment).status != 400 {
		t.Error("a stranger reaches the upload")
	}
	state := teacher.ask("/api/sessions", experiment)
	if data, _ := state.json["data"].(map[string]any); data["width"] != 4.0 || state.json["inputs"] != 60.0 {
		t.Fatalf("the session is %s", state.body)
	}
	if own := student.ask("/api/sessions/"+state.json["id"].(string)+"/copy", ""); own.status != 201 || student.ask(path).status != 200 {
		t.Errorf("the copy gives %s", own.body)
	}
}

func TestAFailedUploadNamesTheCauseAndKeepsNothing(t *testing.T) {
	b := start(t)
	for length := int64(0); length < 700; length += 13 {
		cutShort := b.uploading(redsAndBlues())
		cutShort.ContentLength, cutShort.Body = length, io.NopCloser(io.LimitReader(cutShort.Body, length))
		if a := b.send(cutShort); !strings.Contains(string(a.body), "cut short") {
			t.Fatalf("its first %d bytes give %s", length, a.body)
		}
	}
	tooLarge := b.uploading(nil)
	tooLarge.ContentLength, tooLarge.Body = importer.MaxBytes+1, io.NopCloser(rand.Reader)
	tooLarge.Header.Set("Expect", "100-continue")
	for want, request := range map[string]*http.Request{
		"empty.csv": b.uploading(map[string]string{"empty.csv": ""}), "no file": b.uploading(nil),
		"multipart": b.request(http.MethodPost, "/api/uploads", "1,2,3,4"), "GB at most": tooLarge,
		"neither a built-in": b.request(http.MethodPost, "/api/sessions", `{"dataset": "files_test.go"}`),
	} {
		if a := b.send(request); a.status != 400 || !strings.Contains(string(a.body), want) {
			t.Errorf("got %d %s, want %q", a.status, a.body, want)
		}
	}
	if stored := b.ask("/healthz").json["stored_bytes"]; stored != 0.0 {
		t.Errorf("%v bytes are stored", stored)
	}
}

func TestAPictureIsFittedToTheDataAndReconstructed(t *testing.T) {
	b := start(t)
	path := "/api/sessions/" + b.ask("/api/sessions", `{"dataset": "fashion", "layers": [2]}`).json["id"].(string)
	var fitted struct{ Picture []byte }
	a := b.stranger().ask(path+"/picture", flatPicture(300, 200, color.Gray{250}))
	_ = json.Unmarshal(a.body, &fitted)
	if !bytes.Equal(fitted.Picture, bytes.Repeat([]byte{5}, 784)) {
		t.Fatalf("white paper becomes %.80s", a.body)
	}
	drawing := path + "/figures/drawing.png"
	if with := b.ask(drawing + "?picture=" + url.QueryEscape(fmt.Sprintf("%q", a.json["picture"]))); with.status != 200 || bytes.Equal(with.body, b.ask(drawing).body) {
		t.Errorf("the drawing gives %d", with.status)
	}
	if a := b.ask(path+"/picture", strings.Repeat("x", session.MaxPictureBytes+1)); !strings.Contains(string(a.body), "64 MB") || b.ask(drawing+`?picture="AAAA"`).status != 400 {
		t.Errorf("too large a picture gives %s", a.body)
	}
}

func TestResultsDownloadAndTheirWeightsOpenAgain(t *testing.T) {
	b := start(t)
	path, other := b.create(), b.create()
	b.ask(path+"/commands", `{"type": "step"}`)
	var files []struct{ Name string }
	_ = json.Unmarshal(b.ask(path+"/files").body, &files)
	everything := b.stranger().ask(path + "/files/results.zip").body
	archive, err := zip.NewReader(bytes.NewReader(everything), int64(len(everything)))
	if err != nil || len(files) < 10 || len(archive.File) < len(files)+9 || b.ask(path+"/files/nothing").status != 404 {
		t.Fatalf("there are %d files, and the archive gives %v", len(files), err)
	}
	weights := string(b.ask(path + "/files/run-1.safetensors").body)
	if b.stranger().ask(other+"/weights", weights).status != 403 || b.ask(other+"/weights", weights[:len(weights)-1]).status != 400 {
		t.Error("a stranger's weights, or a cut file, are taken")
	}
	a := b.ask(other+"/weights", weights)
	if a.json["step"] != 1.0 || !bytes.Equal(b.ask(other+"/files/run-0-examples.npz").body, b.ask(path+"/files/run-1-examples.npz").body) {
		t.Errorf("the weights open as %s", a.body)
	}
}
