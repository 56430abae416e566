#include "recommend/lists.h"

namespace adlda {

void RecommendedList::write(Bytes& out) const {
  put_string(out, query);
  put_varint(out, matches.size());
  for (const Recommendation& match : matches) {
    put_fixed(out, match.score);
    for (const std::string* text : {&match.id, &match.category, &match.text}) put_string(out, *text);
    put_varint(out, match.topics.size());
    for (const std::size_t topic : match.topics) put_varint(out, topic);
    for (const std::vector<std::string>* names : {&match.words, &match.because}) {
      put_varint(out, names->size());
      for (const std::string& name : *names) put_string(out, name);
    }
    put_fixed(out, match.is_popular);
  }
}

RecommendedList RecommendedList::read(ByteReader& in) {
  RecommendedList list{std::string(in.string()), std::vector<Recommendation>(in.varint())};
  for (Recommendation& match : list.matches) {
    match.score = in.fixed<double>();
    for (std::string* text : {&match.id, &match.category, &match.text}) *text = in.string();
    match.topics.resize(in.varint());
    for (std::size_t& topic : match.topics) topic = in.varint();
    for (std::vector<std::string>* names : {&match.words, &match.because}) {
      names->resize(in.varint());
      for (std::string& name : *names) name = in.string();
    }
    match.is_popular = in.fixed<bool>();
  }
  return list;
}

}  // namespace adlda
