// No list that Debian, PyPI and conda-forge all package has Japanese or Thai, and a build's model must not
// depend on where it was built. A model stores the words that it drops, so these lists may change without new
// tokenizer rules.
#include <array>

#include "text/languages/languages.h"

namespace adlda {

std::span<const FunctionWordList> other_function_words() {
  // clang-format off
  static constexpr auto lists = std::to_array<FunctionWordList>({
    {"Arabic",
     "في من على إلى الى عن مع أن ان إن أو او لا ما لم لن قد كان كانت يكون هذا هذه ذلك تلك التي الذي "
     "الذين هو هي هم أنا انا أنت انت نحن كل بعض بين بعد قبل عند حتى إذا اذا لكن ولا وما ومن وفي وهو "
     "وقد ثم كما أي اي غير له لها لهم لي لك به بها فيه فيها عليه منه هل يا و ب ل هناك هنا ليس منذ حيث "
     "أيضا فقط جدا اللي "},
    {"Czech",
     "a i k o s u v z na do od po pro při za ze ve se si že je jsou jsem jsi jsme jste byl byla bylo "
     "byli být bude by bych aby ale nebo ani když jak jako než tak také už jen ještě ne není to ten ta "
     "ty toho tom této tento tato který která které kteří co kdo kde já on ona my vy oni mi mě mu ho "
     "jeho její jejich nás vám své svou má mít může proto protože pak až bez před mezi "},
    {"Dutch",
     "de het een en of maar want dus als dan dat die dit deze wat wie waar hoe van in op aan met voor "
     "naar bij uit over om te tot door onder tegen zonder na ik je jij hij zij ze we wij jullie u me "
     "mij hem haar ons hun mijn jouw zijn onze zich is ben bent was waren wordt worden werd heb hebt "
     "heeft hebben had kan kunnen zal zou moet wil niet geen wel ook nog al er hier daar nu toen zo "
     "zeer heel meer veel alle alles iets niets men omdat toch even weer "},
    {"French",
     "le la les un une des du de au aux et ou mais donc or ni car que qui quoi dont où ce cet cette "
     "ces ça cela ceci celui celle ceux je tu il elle on nous vous ils elles me te se moi toi lui leur "
     "leurs eux y en mon ma mes ton ta tes son sa ses notre nos votre vos à dans par pour sur sous "
     "avec sans chez entre vers depuis avant après ne pas plus jamais rien si comme quand alors aussi "
     "très trop bien tout tous toute toutes même autre encore déjà ici là est sont suis es sommes êtes "
     "était étaient été être sera serait soit ai as avons avez ont avait avoir fait faire peut faut "
     "c'est c'était n'est n'a j'ai qu'il qu'elle qu'on s'il d'un d'une l'on n'y parce oui non "},
    {"German",
     "der die das den dem des ein eine einen einem einer eines kein keine keinen und oder aber denn "
     "doch sondern dass daß weil wenn ob als wie wo was wer warum ich du er sie es wir ihr man mich "
     "mir dich dir ihn ihm ihnen uns euch sich mein meine meinen dein deine sein seine seinen seinem "
     "seiner ihre ihren ihrem ihrer unser unsere dieser diese dieses diesen diesem jeder jede alle "
     "allen alles etwas nichts in im ins an am auf aus bei beim mit nach von vom vor zu zum zur für "
     "durch gegen ohne um über unter zwischen bis seit ist sind bin bist war waren wäre sei wird "
     "werden wurde wurden würde habe hast hat haben hatte hatten hätte kann können könnte muss müssen "
     "soll sollte will wollen gibt nicht auch nur noch schon so sehr mehr immer nie wieder hier da "
     "dann jetzt nun ja nein mal damit dabei dazu also viel viele ganz selbst andere anderen "},
    {"Hindi",
     "का की के को में से पर ने और या लेकिन कि तो ही भी नहीं न है हैं था थी थे हो होता होती होने हुआ "
     "हुई हुए कर करने करते करें किया किए गया गई गए जा जाता रहा रही रहे सकता सकते यह ये वह वे वो इस इसे "
     "इसके उस उसे उसके उन इन जो जब तब अब क्या क्यों कैसे मैं हम आप तुम मुझे मेरा मेरे अपने अपनी अपना "
     "एक कुछ कोई किसी सब सभी लिए साथ बाद तक द्वारा बहुत अगर यदि "},
    {"Indonesian",
     "yang dan atau tetapi tapi di ke dari pada dalam untuk dengan oleh kepada bagi tentang sebagai "
     "karena jika kalau agar bahwa saat ketika setelah sebelum ini itu tersebut saya aku kamu anda dia "
     "ia kami kita mereka nya apa siapa adalah ada akan sudah telah sedang masih belum bisa dapat "
     "harus mau tidak tak bukan jangan juga saja hanya lagi sangat lebih semua para sebuah seperti "
     "jadi menjadi pun lah ya yg gak nggak aja udah sih dong "},
    {"Italian",
     "perche piu puo cosi c'e gia pero quindi "
     "il lo la i gli le un uno una e ed o ma però che chi cui se come quando dove perché di a ad da in "
     "con su per tra fra del dello della dei degli delle al allo alla ai agli alle dal dalla dai nel "
     "nella nei nelle sul sulla io tu lui lei noi voi loro mi ti si ci vi ne me te mio mia tuo tua suo "
     "sua suoi nostro questo questa questi queste quello quella è sono sei siamo era erano essere "
     "stato stata sia ho hai ha abbiamo hanno aveva avere fa fare può non più anche ancora già solo "
     "molto poi mai sempre così qui tutto tutti tutta ogni altro senza dopo c'è "},
    {"Japanese",
     "ー 場合 "
     "あ い う え お か が き く け こ さ し じ す ず せ そ た だ ち っ つ て "
     "で と ど な に ね の は ば へ ま み め も や よ ら り る れ わ を ん から "
     "まで より など だけ ので のに けど でも では には とは への って たり ながら "
     "として について によって による という そして しかし また または および ただし これ "
     "それ あれ この その あの どの ここ そこ どこ これら こと もの ため よう とき "
     "ところ ほど 私 僕 俺 あなた 彼 彼女 何 です ます でし まし ませ でしょう ましょう "
     "だっ だろう ある あり あっ いる いた いま いて いない ない なく なかっ なる なり "
     "なっ する した して しま され される された すれ れる れた られ られる せる でき "
     "できる たい たら てい てる ている ていた ください くだ さい おり もう まだ とても "
     "そう どう こう さん ちゃん すべて しない なら なけれ れば であ しょう んだ かも "
     "じゃ "},
    {"Korean",
     "것입니다 이것은 경우 없음 있음 "
     "이 그 저 것 것이 것은 것을 수 등 및 더 안 못 잘 또 또는 또한 그리고 그러나 하지만 그래서 그런데 나 나는 내 내가 너 저는 제 제가 우리 이런 그런 어떤 모든 이것 "
     "그것 여기 있다 있는 있습니다 있어요 있을 없다 없는 없습니다 하다 한다 하는 하고 한 할 해 했다 합니다 해요 된 되는 된다 됩니다 이다 입니다 않는 않은 않습니다 위해 "
     "위한 대한 대해 통해 때 때문에 같은 너무 정말 진짜 좀 다 왜 은 는 을 를 에 의 가 도 로 으로 와 과 에서 "},
    {"Persian",
     "و در به از که را با برای تا بر یا اما ولی اگر چون هم نیز این آن یک هر همه چه من تو او ما شما "
     "آنها خود است هست نیست بود باشد شد شده شود می نمی کرد کرده کند کنم کنید کردن دارد ها های ای بی پس "
     "دیگر خیلی فقط رو باید روی "},
    {"Polish",
     "sie juz moze byc tez coś cos ktoś ktos nic "
     "a i o u w z we ze na do od po za przez dla przy bez pod nad przed oraz lub albo ale czy że żeby "
     "aby bo jeśli gdy kiedy jak jako niż to ten ta te tego tej tym tych który która które którzy co "
     "kto gdzie ja ty on ona ono my wy oni mi mnie ci cię go mu jego jej ich im nas nam się sobie mój "
     "moja jest są jestem był była było były być będzie ma mam mają może można nie tak już jeszcze "
     "tylko też także bardzo więc tu tam by "},
    {"Portuguese",
     "nao voce vc ja tambem "
     "o a os as um uma uns umas e ou mas nem que quem qual se como quando onde porque de do da dos das "
     "em no na nos nas num numa ao aos à às por pelo pela pelos para pra com sem sobre entre até eu tu "
     "ele ela nós eles elas você vocês me te lhe meu minha seu sua seus suas nosso este esta isto esse "
     "essa isso aquele é são sou era foi foram ser será seja está estão estou estava estar tem têm "
     "tenho tinha ter há vai pode não sim mais muito já também só ainda aqui então todo toda todos "
     "todas tudo nada mesmo "},
    {"Russian",
     "и а но или да нет не ни же ли бы что чтобы как когда если то так потому где кто чем в во на с со "
     "к ко у о об от до из за по под над при про для без через после перед между я ты он она оно мы вы "
     "они меня мне тебя тебе его ему него ним её ее ей нее ней нас нам вас вам их им них себя себе мой "
     "моя мои твой наш ваш свой свою свои своей своих это этот эта эти этого этой этом этих тот та те "
     "того том тем такой такое который которая которое которые которых весь вся всё все всех всего сам "
     "один есть был была было были быть будет может можно надо нужно уже ещё еще только даже тоже "
     "также очень вот там тут здесь теперь тогда всегда никогда ничего ну ведь лишь более просто "},
    {"Spanish",
     "mas tambien os mí "
     "el la los las lo un una unos unas y e o u pero sino ni que qué quien cual si sí como cómo cuando "
     "donde porque de del a al en con sin por para sobre entre hasta desde hacia yo tú él ella "
     "nosotros ellos ellas usted me te se nos le les mi mis tu tus su sus nuestro este esta esto estos "
     "estas ese esa eso esos es son soy eres era fue fueron ser será sea está están estoy estaba estar "
     "ha han he has había hay haber tiene tienen tengo hace puede va no más menos muy ya también solo "
     "sólo aún así aquí ahora siempre nunca todo toda todos todas nada algo otro otra cada tan mucho "
     "uno "},
    {"Swedish",
     "och eller men att som om när där hur vad vem en ett den det de denna detta dessa i på av för med "
     "till från vid under över efter utan mot jag du han hon vi ni man mig dig sig honom henne oss dem "
     "min mitt din sin sitt sina hans hennes vår deras är var vara varit blir blev har hade ha kan "
     "kunde ska skulle vill måste inte ingen inget också bara redan nu då så här mycket mer alla allt "
     "något några än ju "},
    {"Thai",
     "ที่ และ หรือ แต่ ของ ใน บน กับ จาก ถึง โดย เพื่อ สำหรับ แก่ ต่อ ตาม ด้วย ว่า ซึ่ง ถ้า หาก เมื่อ "
     "เพราะ จึง ก็ คือ เป็น อยู่ มี ได้ ให้ ไป มา จะ แล้ว ยัง กำลัง เคย ต้อง ควร อาจ สามารถ ถูก ไม่ "
     "ไม่มี ไม่ได้ ใช่ การ ความ นี้ นั้น นี่ นั่น ฉัน ผม เรา คุณ เขา เธอ มัน อะไร ใคร ไหน ทำไม อย่าง "
     "ทุก ทั้ง บาง อีก มาก กว่า เลย แค่ กัน ไว้ ขึ้น ทำ นะ ครับ ค่ะ คะ จ้า ไหม ๆ "},
    {"Turkish",
     "ve veya ya ile ama fakat ancak çünkü eğer ki de da mi mı mu mü bir bu şu o bunu bunun onu onun "
     "ben sen biz siz onlar beni bana benim seni sana senin kendi ne neden nasıl kim her hiç tüm bütün "
     "bazı için gibi kadar göre sonra önce daha en çok az bile sadece artık şimdi değil var yok ise "
     "olan olarak oldu olur olduğu olduğunu diye şey böyle hem "},
    {"Ukrainian",
     "і й та а але або чи не ні же ж б би що щоб як коли якщо то так тому де хто в у на з із зі до від "
     "за по під над при про для без через після між я ти він вона воно ми ви вони мене мені тебе його "
     "йому її їй нас нам вас вам їх їм них себе мій наш свій це цей ця ці цього цьому той те того який "
     "яка яке які весь все всі є був була було були бути буде має може можна треба вже ще лише тільки "
     "також дуже ось там тут "},
    {"Vietnamese",
     "và hoặc hay nhưng mà thì là của ở tại trong trên với cho từ đến về để vì do bởi nếu khi như rằng "
     "nên này đó kia ấy đây một các những mọi mỗi tôi mình bạn ta chúng họ nó ai gì nào có không chưa "
     "chẳng đã đang sẽ được bị phải cũng vẫn còn chỉ rất quá lại rồi nữa ra vào cái sự nhé ạ "},
  });
  // clang-format on
  return lists;
}

}  // namespace adlda
