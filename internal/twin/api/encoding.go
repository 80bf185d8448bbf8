package api

import (
	"errors"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
)

func serializerFor(mediaType string) runtime.SerializerInfo {
	serializer, _ := runtime.SerializerInfoForMediaType(scheme.Codecs.SupportedMediaTypes(), mediaType)
	return serializer
}

var (
	asProtobuf = serializerFor(runtime.ContentTypeProtobuf)
	asJSON     = serializerFor(runtime.ContentTypeJSON)
)

func (c *call) format() runtime.SerializerInfo {
	if strings.Contains(c.r.Header.Get("Accept"), runtime.ContentTypeProtobuf) {
		return asProtobuf
	}
	return asJSON
}

func (c *call) reply(object runtime.Object) { c.replyAs(c.format(), http.StatusOK, object) }

func (c *call) replyAs(format runtime.SerializerInfo, code int, object runtime.Object) {
	c.w.Header().Set("Content-Type", format.MediaType)
	c.w.WriteHeader(code)
	_ = format.Serializer.Encode(object, c.w) // An error means that the client has gone.
}

var statusType = metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}

func (c *call) succeed() { c.reply(&metav1.Status{TypeMeta: statusType, Status: metav1.StatusSuccess}) }

func (c *call) fail(err error) {
	var known *apierrors.StatusError
	if !errors.As(err, &known) {
		known = apierrors.NewBadRequest(err.Error())
	}
	status := known.ErrStatus
	status.TypeMeta = statusType
	c.replyAs(c.format(), int(status.Code), &status)
}
