#include <errno.h>
#include <pthread.h>
#include <stdarg.h>

typedef struct { long count; double weight; } Mixed;
typedef struct { double x, y; } Point;
typedef struct { long a, b, c; } Large;

double many(char a, short b, int c, long d, float e, double f, int g, int h, int i, long j,
		double k, double l, double m, double n, double o, double p, float q) {
	return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j + 11 * k + 12 * l + 13 * m + 14 * n + 15 * o + 16 * p + 17 * q;
}

double call_many(double (*f)(char, short, int, long, float, double, int, int, int, long, double, double, double, double, double, double, float)) {
	return f(-1, -2, 3, 1L << 40, 0.5f, 0.25, 7, 8, -9, 10, 1, 2, 3, 4, 5, 6, 1.5f);
}

signed char narrow(int value) { return value; }
float halve(float value) { return value / 2; }
Mixed mix(Point p) { return (Mixed){(long)p.x, p.y}; }
Large rotate(Large l) { return (Large){l.b, l.c, l.a}; }

double call_structs(Point (*point)(Mixed), Large (*large)(Large)) {
	Point p = point((Mixed){3, 0.5});
	Large l = large((Large){1, 2, 3});
	return p.x * 10000 + p.y * 1000 + l.a * 100 + l.b * 10 + l.c;
}

double sum(int count, ...) {
	va_list list;
	double total = 0;
	va_start(list, count);
	while (count-- > 0) total += va_arg(list, double);
	va_end(list);
	return total;
}

int fail(int code) {
	errno = code;
	return -1;
}

void fill(int *to, int count) {
	while (count-- > 0) to[count] = count * count;
}

int apply(int (*f)(int), int value) { return f(value) + 1; }

static void *twice(void *f) { return (void *)(long)apply(f, apply(f, 5)); }

int on_new_thread(int (*f)(int)) {
	pthread_t thread;
	void *result;
	pthread_create(&thread, 0, twice, f);
	pthread_join(thread, &result);
	return (long)result;
}
