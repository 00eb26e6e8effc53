package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"dewar/internal/bytecode/classtest"
	"dewar/internal/classfile"
)

// A dimension is a way in which a job can be larger. prepare returns the arguments of a job of size n.
type dimension struct {
	name        string
	usual       int
	earlierRuns int // that fill the cache before the timed one
	prepare     func(c *comparison, n int) ([]string, error)
}

func inJava(job string) func(*comparison, int) ([]string, error) {
	return func(_ *comparison, n int) ([]string, error) {
		return []string{"-cp", "classes", "Growth", job, strconv.Itoa(n)}, nil
	}
}

var dimensions = []dimension{
	{"classes", 3000, 0, func(c *comparison, n int) ([]string, error) { return c.generated(1, n, 3, 1) }},
	{"jars", 200, 0, func(c *comparison, n int) ([]string, error) { return c.generated(n, 15, 3, 1) }},
	{"threads", 500, 0, inJava("threads")},
	{"branches", 50, 0, func(c *comparison, n int) ([]string, error) { return c.generated(1, 50, n, 30000) }},
	{"branches", 400, 0, func(c *comparison, n int) ([]string, error) { return c.generated(1, 10, n, 30000) }},
	{"live heap, MiB", 150, 0, inJava("heap")},
	{"cache entries", 1000, 2, func(c *comparison, n int) ([]string, error) { return c.generated(1, n, 3, 20000) }},
}

// generated writes jars of classes, each with a method of so many branches, and returns a job that calls every one.
func (c *comparison) generated(jars, classes, branches, calls int) ([]string, error) {
	var source strings.Builder
	for i := range branches {
		fmt.Fprintf(&source, "iload_0 | sipush %d | imul | dup | istore_0 | ifgt next%[2]d | iinc 0 7 | next%[2]d: | .frame I\n", 2*i+3, i)
	}
	folder := filepath.Join(c.dir, "generated")
	if err := errors.Join(os.RemoveAll(folder), os.Mkdir(folder, 0o777)); err != nil {
		return nil, err
	}
	for jar := range jars {
		var members []*classtest.Builder
		for class := range classes {
			b := classtest.New(classfile.Java8)
			b.Name, b.Interfaces = fmt.Sprintf("p%d/C%d", jar, class), []string{"java/util/function/IntUnaryOperator"}
			b.Method(classfile.AccPublic, "<init>", "()V", b.Code(1, 1, "aload_0 | invokespecial java/lang/Object <init> ()V | return"))
			b.Method(classfile.AccPublic, "applyAsInt", "(I)I", b.Code(1, 2, "iload_1 | invokestatic "+b.Name+" mix (I)I | ireturn"))
			b.Method(classfile.AccStatic, "mix", "(I)I", b.Code(2, 1, source.String()+"iload_0 | ireturn"))
			members = append(members, b)
		}
		if err := os.WriteFile(fmt.Sprintf("%s/%d.jar", folder, jar), classtest.Jar(members), 0o666); err != nil {
			return nil, err
		}
	}
	return []string{"-cp", "generated/*:classes", "Growth", "calls", strconv.Itoa(jars), strconv.Itoa(classes), strconv.Itoa(calls)}, nil
}

// growth shows how much more time and memory dewar takes for a job that is ten times as large.
func (c *comparison) growth() error {
	fmt.Printf("%-16s %7s %10s %10s %6s %6s %6s %6s\n", "Ten times the", "from", "time", "then", "ratio", "MiB", "then", "ratio")
	for _, d := range dimensions {
		usual, err := c.measureAtSize(d, d.usual)
		large, largeErr := c.measureAtSize(d, 10*d.usual)
		if err = errors.Join(err, largeErr); err != nil {
			return fmt.Errorf("%s: %w", d.name, err)
		}
		fmt.Printf("%-16s %7d %10s %10s %6.1f %6d %6d %6.1f\n", d.name, d.usual, withUnit(usual.nanos), withUnit(large.nanos),
			large.nanos/usual.nanos, usual.peakMiB, large.peakMiB, float64(large.peakMiB)/float64(usual.peakMiB))
	}
	fmt.Println()
	return nil
}

func (c *comparison) measureAtSize(d dimension, n int) (sample, error) {
	args, err := d.prepare(c, n)
	if err != nil {
		return sample{}, err
	}
	return medianOf(*runs, func() (last sample, err error) {
		err = c.emptyCache()
		for run := 0; err == nil && run <= d.earlierRuns; run++ {
			last, err = c.measure(c.vms[0], args...)
		}
		return last, err
	})
}
