package main

import (
	"fmt"
	"math"
	"slices"
)

// chart draws curves as SVG.
func chart(curves []curve) []byte {
	const width, height, left, right, top, bottom = 720, 300, 60, 700, 56, 260
	colours := [...]string{"#6cb0e0", "#0b5cad", "#d9730d"}
	seconds, highest := float64(len(curves[0].rates))*interval.Seconds(), 1.0
	for _, c := range curves {
		highest = max(highest, slices.Max(c.rates))
	}
	x := func(second float64) float64 { return left + (right-left)*second/seconds }
	y := func(rate float64) float64 { return bottom - (bottom-top)*rate/highest }

	var svg []byte
	add := func(format string, args ...any) { svg = fmt.Appendf(svg, format+"\n", args...) }
	add(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12" fill="#333">`, width, height)
	add(`<rect width="100%%" height="100%%" fill="white"/>`)
	add(`<text x="%d" y="20" font-size="14">Tomcat: requests a second, from the start of the process</text>`, left)
	for rate := 0.0; rate <= highest; rate += tickStep(highest) {
		add(`<path d="M%d %.1fH%d" stroke="#ddd"/><text x="%d" y="%.1f" text-anchor="end">%g</text>`, left, y(rate), right, left-6, y(rate)+4, rate)
	}
	for second := 0.0; second <= seconds; second += tickStep(seconds) {
		add(`<text x="%.1f" y="%d" text-anchor="middle">%.3g s</text>`, x(second), bottom+18, second)
	}
	for i, c := range curves {
		points := fmt.Sprintf("%d,%d", left, bottom)
		for at, rate := range c.rates {
			points += fmt.Sprintf(" %.1f,%.1f", x(float64(at+1)*interval.Seconds()), y(rate))
		}
		add(`<polyline points="%s" fill="none" stroke="%s" stroke-width="2"/>`, points, colours[i])
		add(`<text x="%d" y="42"><tspan fill="%s">■</tspan> %s: 90%% after %.3g s</text>`, left+i*225, colours[i], c.name, c.warmAfter().Seconds())
	}
	add("</svg>")
	return svg
}

// tickStep is a round number that divides an axis into three to eight parts.
func tickStep(length float64) float64 {
	step := math.Pow(10, math.Floor(math.Log10(length/3)))
	for _, factor := range [...]float64{5, 2} {
		if length/(step*factor) >= 3 {
			return step * factor
		}
	}
	return step
}
