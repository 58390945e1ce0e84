Warning[:experimental] = false
PAGE = IO::Buffer::PAGE_SIZE
MEMORY = IO::Buffer.new(16_384 * PAGE, IO::Buffer::MAPPED)

module Work
  @next_page = 0

  def self.compute(parts)
    total = 0
    step = 0
    total = (total * 31 + (step += 1)) % 65_521 while step < parts * 4000
    total
  end

  def self.touch(parts)
    while (parts -= 1) >= 0
      MEMORY.set_value(:U8, @next_page * PAGE, 1) # the planted line
      @next_page += 1
      sleep 0.002
    end
  end
end

class Shop
  def checkout(touches) = touches ? Work.touch(7) : Work.compute(7)
  def browse(touches) = touches ? Work.touch(3) : Work.compute(3)

  def serve(touches, rounds)
    while (rounds -= 1) >= 0
      checkout(touches)
      browse(touches)
    end
  end
end

$stdout.sync = true
puts 'ready'
while (line = $stdin.gets)
  verb, count = line.split
  case verb
  when 'compute' then Shop.new.serve(false, 10**9)
  when 'touch' then Shop.new.serve(true, count.to_i)
  else Work.touch(1)
  end
  puts 'done'
end
