<?php
// Has PHP-Parser parse and print a file of its own, again and again.
require 'PhpParser/autoload.php';
$factory = new PhpParser\ParserFactory();
$parser = method_exists($factory, 'create') ? $factory->create(1) : $factory->createForHostVersion();
$text = file_get_contents('PhpParser/ParserAbstract.php', true);
while (true) {
    (new PhpParser\PrettyPrinter\Standard())->prettyPrintFile($parser->parse($text));
}
