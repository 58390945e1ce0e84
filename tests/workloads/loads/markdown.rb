# Has RDoc turn the given Markdown file into HTML, again and again.
require 'rdoc'
text = File.read(ARGV[0], encoding: 'UTF-8')
loop { RDoc::Markdown.parse(text).accept(RDoc::Markup::ToHtml.new(RDoc::Options.new)) }
