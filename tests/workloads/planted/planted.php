<?php
ini_set('memory_limit', '-1');
$pages = new SplFixedArray(16384);
$next_page = 0;

function compute(int $parts): int
{
    $total = 0;
    for ($step = 0; $step < $parts * 8000; $step++) {
        $total = ($total * 31 + $step) % 65521;
    }
    return $total;
}

// PHP's allocator gives a string of this size a page of its own.
function touch_pages(int $parts): void
{
    global $pages, $next_page;
    while ($parts-- > 0) {
        $pages[$next_page++] = str_repeat('x', 4000); // the planted line
        usleep(2000);
    }
}

class Shop
{
    public function checkout(string $work): void
    {
        $work(7);
    }

    public function browse(string $work): void
    {
        $work(3);
    }
}

function serve(string $work, int $rounds): void
{
    $shop = new Shop();
    while ($rounds-- > 0) {
        $shop->checkout($work);
        $shop->browse($work);
    }
}

// Under php-fpm, each request computes for some milliseconds.
if (PHP_SAPI !== 'cli') {
    serve('compute', 5);
    exit("done\n");
}

// This uses up the pages that were freed while PHP started.
for (; $next_page < 1024; $next_page++) {
    $pages[$next_page] = str_repeat('x', 4000);
}
echo "ready\n";
while ($line = fgets(STDIN)) {
    [$verb, $count] = explode(' ', trim($line) . ' 0');
    match ($verb) {
        'compute' => serve('compute', 10 ** 9),
        'touch' => serve('touch_pages', (int) $count),
        'warm' => touch_pages(1),
    };
    echo "done\n";
}
