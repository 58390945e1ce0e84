#include "workloads/containers/random_name.h"

#include "base/text.h"
#include "workloads/cgroups/name_shapes.h"

namespace pmuscope {
namespace {

// The words from which Docker and Podman generate names. Neither engine says whether a name was
// generated, and the form WORD_WORD alone would also match "billing_worker" or "elastic_agent".
constexpr std::string_view kAdjectives =
    "admiring adoring affectionate agitated amazing angry awesome beautiful blissful bold "
    "boring brave busy charming clever compassionate competent condescending confident cool "
    "cranky crazy dazzling determined distracted dreamy eager ecstatic elastic elated elegant "
    "eloquent epic exciting fervent festive flamboyant focused friendly frosty funny gallant "
    "gifted goofy gracious great happy hardcore heuristic hopeful hungry infallible inspiring "
    "intelligent interesting jolly jovial keen kind laughing loving lucid magical modest musing "
    "mystifying naughty nervous nice nifty nostalgic objective optimistic peaceful pedantic "
    "pensive practical priceless quirky quizzical recursing relaxed reverent romantic sad "
    "serene sharp silly sleepy stoic strange stupefied suspicious sweet tender thirsty trusting "
    "unruffled upbeat vibrant vigilant vigorous wizardly wonderful xenodochial youthful zealous "
    "zen";
constexpr std::string_view kSurnames =
    "agnesi albattani allen almeida antonelli archimedes ardinghelli aryabhata austin babbage "
    "banach banzai bardeen bartik bassi beaver bell benz bhabha bhaskara black blackburn "
    "blackwell bohr booth borg bose bouman boyd brahmagupta brattain brown buck burnell cannon "
    "carson cartwright carver cerf chandrasekhar chaplygin chatelet chatterjee chaum chebyshev "
    "clarke cohen colden cori cray curie curran darwin davinci dewdney dhawan diffie dijkstra "
    "dirac driscoll dubinsky easley edison einstein elbakyan elgamal elion ellis engelbart "
    "euclid euler faraday feistel fermat fermi feynman franklin gagarin galileo galois ganguly "
    "gates gauss germain goldberg goldstine goldwasser golick goodall gould greider "
    "grothendieck haibt hamilton haslett hawking heisenberg hellman hermann herschel hertz "
    "heyrovsky hodgkin hofstadter hoover hopper hugle hypatia ishizaka jackson jang jemison "
    "jennings jepsen johnson joliot jones kalam kapitsa kare keldysh keller kepler khayyam "
    "khorana kilby kirch knuth kowalevski lalande lamarr lamport leakey leavitt lederberg "
    "lehmann lewin lichterman liskov lovelace lumiere mahavira margulis matsumoto maxwell mayer "
    "mccarthy mcclintock mclaren mclean mcnulty meitner mendel mendeleev meninsky merkle "
    "mestorf mirzakhani montalcini moore morse moser murdock napier nash neumann newton "
    "nightingale nobel noether northcutt noyce panini pare pascal pasteur payne perlman pike "
    "poincare poitras proskuriakova ptolemy raman ramanujan rhodes ride ritchie robinson "
    "roentgen rosalind rubin saha sammet sanderson satoshi shamir shannon shaw shirley shockley "
    "shtern sinoussi snyder solomon spence stonebraker sutherland swanson swartz swirles "
    "taussig tereshkova tesla tharp thompson torvalds tu turing varahamihira vaughan villani "
    "visvesvaraya volhard wescoff wilbur wiles williams williamson wilson wing wozniak wright "
    "wu yalow yonath zhukovsky";

}  // namespace

bool is_random_name(std::string_view name) {
  // A digit is added if the name is taken.
  if (!name.empty() && is_number(name.substr(name.size() - 1))) name.remove_suffix(1);
  const size_t gap = name.find('_');
  return gap != name.npos && is_one_of(kAdjectives, name.substr(0, gap)) &&
         is_one_of(kSurnames, name.substr(gap + 1));
}

}  // namespace pmuscope
