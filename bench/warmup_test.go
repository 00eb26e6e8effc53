package main

import (
	"encoding/xml"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

var rising = curve{"rising", []float64{0, 100, 500, 899, 900, 950, 980, 1020}}

func TestCurveSummary(t *testing.T) {
	if final, warm := rising.final(), rising.warmAfter(); final != 1000 || warm != 5*interval {
		t.Errorf("final %v after %v, want 1000 after %v", final, warm, 5*interval)
	}
}

func TestChartHasALineForEachCurve(t *testing.T) {
	var svg struct {
		Lines []struct {
			Points string `xml:"points,attr"`
		} `xml:"polyline"`
	}
	if err := xml.Unmarshal(chart([]curve{rising, rising}), &svg); err != nil {
		t.Fatal(err)
	}
	if len(svg.Lines) != 2 || !strings.HasSuffix(svg.Lines[0].Points, " 700.0,56.0") {
		t.Errorf("got %v, want two lines that end at the top right", svg.Lines)
	}
}

func TestLoadNeedsAnAnswerInTime(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, wantedRows) }))
	defer server.Close()
	if _, err := load(server.Listener.Addr().String(), time.Now().Add(-time.Hour), 4); err == nil || !strings.Contains(err.Error(), "-load") {
		t.Errorf("got %v, want advice to run for longer", err)
	}
}

func TestLoadRefusesAWrongAnswer(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "nonsense") }))
	defer server.Close()
	if _, err := load(server.Listener.Addr().String(), time.Now(), 4); err == nil || !strings.Contains(err.Error(), "nonsense") {
		t.Errorf("got %v, want an error that shows the answer", err)
	}
}
