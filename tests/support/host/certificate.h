#pragma once

#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <memory>
#include <string>

namespace pmuscope::test {

// A new key with a certificate for an hour.
class Certificate {
 public:
  // `sans` is as in "IP:127.0.0.1,DNS:a.test". With no issuer it is a self-signed authority.
  explicit Certificate(const std::string& name, const std::string& sans = "",
                       const Certificate* issuer = nullptr)
      : key_(EVP_EC_gen("P-256"), EVP_PKEY_free), x509_(X509_new(), X509_free) {
    const Certificate& signer = issuer ? *issuer : *this;
    X509_set_version(x509(), X509_VERSION_3);
    ASN1_INTEGER_set(X509_get_serialNumber(x509()), 1);
    X509_gmtime_adj(X509_getm_notBefore(x509()), -60);
    X509_gmtime_adj(X509_getm_notAfter(x509()), 3600);
    X509_NAME_add_entry_by_txt(X509_get_subject_name(x509()), "CN", MBSTRING_ASC,
                               reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1, 0);
    X509_set_issuer_name(x509(), X509_get_subject_name(signer.x509()));
    X509_set_pubkey(x509(), key());
    if (!issuer) extend(NID_basic_constraints, "critical,CA:TRUE");
    if (!sans.empty()) extend(NID_subject_alt_name, sans);
    X509_sign(x509(), signer.key(), EVP_sha256());
  }

  X509* x509() const { return x509_.get(); }
  EVP_PKEY* key() const { return key_.get(); }

  std::string pem() const {
    return written([&](BIO* out) { PEM_write_bio_X509(out, x509()); });
  }

  std::string key_pem(const std::string& password = "") const {
    return written([&](BIO* out) {
      PEM_write_bio_PKCS8PrivateKey(out, key(), password.empty() ? nullptr : EVP_aes_128_cbc(),
                                    password.c_str(), static_cast<int>(password.size()), nullptr,
                                    nullptr);
    });
  }

 private:
  void extend(int kind, const std::string& value) const {
    X509_EXTENSION* extension = X509V3_EXT_conf_nid(nullptr, nullptr, kind, value.c_str());
    X509_add_ext(x509(), extension, -1);
    X509_EXTENSION_free(extension);
  }

  template <typename Write>
  static std::string written(Write write) {
    const std::unique_ptr<BIO, void (*)(BIO*)> out(BIO_new(BIO_s_mem()), BIO_free_all);
    write(out.get());
    char* data = nullptr;
    const long size = BIO_get_mem_data(out.get(), &data);
    return {data, static_cast<size_t>(size)};
  }

  std::shared_ptr<EVP_PKEY> key_;
  std::shared_ptr<X509> x509_;
};

}  // namespace pmuscope::test
