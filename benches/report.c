// The results as a Markdown table, which also reads well on a terminal, and as a chart.
#include "bench.h"

static bool is_compared(const Row *row) { return row->ours.figure > 0 && row->theirs.figure > 0; }
static double ratio(const Row *row) { return row->theirs.figure / row->ours.figure; }

bool is_sound(const Row *row) {
    const Scene *scene = row->scene;
    if (!is_compared(row)) return row->ours.figure > 0 && (row->ours.level > -70 || scene->voices == NONE);
    // Effects and heads differ by design. Work left undone shows as more than this.
    return fabs(row->ours.level - row->theirs.level) <= (scene->slots || scene->hrtf ? 3 : 1.5);
}

void print_heading(FILE *file) {
    fprintf(file, "| %-12s | %-32s | %9s | %9s | %6s | %8s | %s |\n", "group", "scene", "Ferral", "other", "ratio",
            "level dB", "unit");
    fprintf(file, "|---|---|--:|--:|--:|--:|---|\n");
}

static void print_figure(FILE *file, Job job, double figure) {
    if (job == OFFLINE && figure > 0) figure = 1 / figure;
    if (figure > 0) fprintf(file, " %9.*f |", figure < 10 ? 2 : figure < 100 ? 1 : 0, figure);
    else fprintf(file, " %9s |", "not run");
}

void print_row(FILE *file, const Row *row) {
    fprintf(file, "| %-12s | %-32s |", row->scene->group, row->scene->name);
    print_figure(file, row->scene->job, row->ours.figure);
    print_figure(file, row->scene->job, row->theirs.figure);
    if (is_compared(row)) fprintf(file, " %5.1fx | %+8.1f |", ratio(row), row->ours.level - row->theirs.level);
    else fprintf(file, " %6s | %8s |", "", "");
    fprintf(file, " %s%s |\n", METHODS[row->scene->job].unit, is_sound(row) ? "" : ", FAILED");
}

void print_summary(FILE *file, const Row *rows, int count) {
    const Row *worst = NULL;
    double logs = 0;
    int compared = 0, behind = 0;
    for (const Row *row = rows; row < rows + count; row++) {
        if (!is_compared(row) || !is_sound(row)) continue;
        compared++;
        logs += log(ratio(row));
        behind += ratio(row) < 1;
        if (!worst || ratio(row) < ratio(worst)) worst = row;
    }
    if (!worst) return;
    fprintf(file, "\nThe geometric mean of %d ratios is %.1fx. %d are below 1. The lowest is %.2fx (%s: %s).\n",
            compared, exp(logs / compared), behind, ratio(worst), worst->scene->group, worst->scene->name);
}

static bool is_charted(const Row *row) { return row->scene->charted && is_compared(row) && is_sound(row); }

// In colours that read on a light page and on a dark one.
void draw_chart(FILE *file, const Row *rows, int count) {
    enum { WIDTH = 760, LEFT = 260, LONGEST = 440, TOP = 36, PITCH = 28, BAR = 18 };
    int bars = 0;
    double highest = 1;
    for (const Row *row = rows; row < rows + count; row++)
        if (is_charted(row)) bars++, highest = fmax(highest, ratio(row));
    int y = TOP, bottom = TOP + bars * PITCH;
    fprintf(file, "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' role='img' fill='#7d8590' "
                  "font-family='sans-serif' font-size='14'>\n", WIDTH, bottom + 24);
    fprintf(file, "<text x='%d' y='20' font-weight='bold'>Times as fast as OpenAL Soft, in CPU time</text>\n", LEFT);
    for (const Row *row = rows; row < rows + count; row++) {
        if (!is_charted(row)) continue;
        double length = LONGEST * ratio(row) / highest;
        fprintf(file, "<text x='%d' y='%d' text-anchor='end'>%s: %s</text>\n", LEFT - 10, y + 14, row->scene->group,
                row->scene->name);
        fprintf(file, "<rect x='%d' y='%d' width='%.0f' height='%d' fill='#d9662b'/>\n", LEFT, y, length, BAR);
        fprintf(file, "<text x='%.0f' y='%d'>%.1fx</text>\n", LEFT + length + 6, y + 14, ratio(row));
        y += PITCH;
    }
    double parity = LEFT + LONGEST / highest;
    fprintf(file, "<path d='M%.0f %dV%d' stroke='#7d8590' stroke-dasharray='3'/>\n", parity, TOP - 6, bottom);
    fprintf(file, "<text x='%.0f' y='%d' text-anchor='middle'>1x</text>\n</svg>\n", parity, bottom + 16);
}
