package main

import (
	"fmt"
	"html"
	"math"
	"strings"
)

// marks tell servers apart by shape as well as by colour.
var marks = map[string]string{
	synapseName:  `<circle r="6" fill="#0072b2"/>`,
	baselineName: `<circle r="4.5" fill="none" stroke="#56b4e9" stroke-width="2"/>`,
	stockName:    `<rect x="-5" y="-5" width="10" height="10" fill="#d55e00"/>`,
	samodName:    `<path d="M0-7 6 5H-6z" fill="#009e73"/>`,
	floorName:    `<path d="M0-9V9" stroke="#333" stroke-width="2.5"/>`,
	clusterName:  `<circle r="5" fill="none" stroke="#cc79a7" stroke-width="2.5"/>`,
}

// chart draws each server's CPU for a message or a join, a row for each load.
func chart(chosen []load, servers []string, all results) string {
	const width, left, right, top, rowHeight = 960, 330, 900, 84, 28
	low, high := math.Inf(1), math.Inf(-1)
	for _, r := range all {
		if r.Failure == "" && r.CPU > 0 {
			decade := math.Log10(r.cpuEach())
			low, high = min(low, math.Floor(decade)), max(high, math.Floor(decade)+1)
		}
	}
	x := func(decade float64) float64 { return left + (right-left)*(decade-low)/(high-low) }
	bottom := top + rowHeight*len(chosen)

	var svg strings.Builder
	text := func(x float64, y int, anchor, words string) {
		fmt.Fprintf(&svg, `<text x="%.0f" y="%d" text-anchor="%s">%s</text>`+"\n", x, y, anchor, html.EscapeString(words))
	}
	mark := func(x float64, y int, server string) {
		fmt.Fprintf(&svg, `<g transform="translate(%.1f %d)">%s</g>`+"\n", x, y, marks[server])
	}
	const title = "Server CPU for each message or join: further left is better, and each line is ten times the last"
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" role="img" font-family="sans-serif" font-size="13" fill="#222">
<title>%s</title>
<rect width="100%%" height="100%%" fill="#fff"/>
<text x="16" y="28" font-size="15" font-weight="bold">%[3]s</text>
`, width, bottom+36, title)
	for i, server := range servers {
		mark(left+100*float64(i), 56, server)
		text(left+100*float64(i)+12, 60, "start", server)
	}
	for decade := low; decade <= high; decade++ {
		fmt.Fprintf(&svg, `<path d="M%.1f %dV%d" stroke="#ccc"/>`+"\n", x(decade), top-8, bottom)
		text(x(decade), bottom+18, "middle", seconds(math.Pow(10, decade)))
	}
	for i, l := range chosen {
		y, unfinished := top+rowHeight*i+rowHeight/3, 0.0
		text(left-14, y+4, "end", l.title)
		fmt.Fprintf(&svg, `<path d="M%d %dH%d" stroke="#eee"/>`+"\n", left, y, right)
		for _, r := range all {
			switch {
			case r.Load != l.name || r.Failure == leftOut:
			case r.Failure != "":
				unfinished++
				mark(right+16*unfinished, y, r.Server)
			case r.CPU > 0:
				mark(x(math.Log10(r.cpuEach())), y, r.Server)
			}
		}
		if unfinished > 0 && !strings.Contains(svg.String(), "did not finish") {
			text(width-8, top-16, "end", "did not finish")
		}
	}
	return svg.String() + "</svg>\n"
}
